import { canonicalJson, isWhetstoneError, type JsonSchema, limits, messageOf, WhetstoneError } from "@x/core";
import type { Ajv, ErrorObject } from "ajv";
import { interruptible } from "./interruptible.js";

export interface Fault {
  readonly path: readonly string[];
  readonly keyword: string;
  readonly problem: string;
}

export type Check = (value: unknown) => Fault[];

const options = { strict: false, allErrors: true, logger: false, ownProperties: true } as const;
const checks = new Map<string, Check>();
/** Without these keywords a check takes time in proportion to the value. */
const mayBeSlow = /"(pattern|patternProperties|format|uniqueItems|\$ref|\$dynamicRef|\$recursiveRef)":/;
const mostCached = 200;
/** Compiling a draft's own schema is the slow part, so one instance a draft judges all schemas. */
const judges = new Map<unknown, Ajv>();

/**
 * Reads draft 7, or the draft of 2019 or 2020 where `$schema` names it. It fails with INVALID_ARGUMENT, placed within
 * the schema, where that is no JSON Schema. Nothing is fetched.
 * @param strict Also refuses an unknown keyword, as a misspelt one would let every value pass.
 */
export async function compileSchema(given: JsonSchema, { strict = false } = {}): Promise<Check> {
  const key = canonicalJson(given);
  const known = checks.get(`${strict}${key}`);
  if (known) return known;
  // "$async" would make every answer a promise, which is truthy.
  const { $schema, $async: _, ...schema } = JSON.parse(key);
  const Draft = await draftOf(String($schema ?? (key.includes('"prefixItems":') && "2020-12")));
  const judge = judges.get(Draft) ?? new Draft(options);
  judges.set(Draft, judge);
  const [fault] = isSchema(judge, schema) ? [] : (judge.errors ?? []).map(faultOf);
  if (fault) throw invalid(fault.problem, fault.path.join("."));

  const ajv = new Draft({ ...options, strictSchema: strict, meta: false, validateSchema: false });
  (await import("ajv-formats")).default.default(ajv);
  let check: Check;
  try {
    const validate = interruptible("Compiling it", limits.matchMs, () => ajv.compile(schema));
    const plain: Check = (value) => (validate(value) ? [] : (validate.errors ?? []).map(faultOf));
    const guarded: Check = (value) => interruptible("Checking the schema", limits.schemaCheckMs, () => plain(value));
    check = mayBeSlow.test(key) ? guarded : plain;
  } catch (error) {
    throw invalid(isWhetstoneError(error) ? error.message : `${messageOf(error)}.`);
  }
  if (checks.size >= mostCached) checks.clear();
  checks.set(`${strict}${key}`, check);
  return check;
}

function isSchema(judge: Ajv, schema: JsonSchema): boolean {
  try {
    return judge.validateSchema(schema) === true;
  } catch (cause) {
    if (Object(cause).name !== "EvalError") throw cause;
    throw new WhetstoneError(
      "RUNTIME_MISSING",
      "This host forbids making code from text, which checking a schema needs.",
      {
        hint: "Commit and check prompts that have schemas or tools on a server that runs Node.",
        cause,
      },
    );
  }
}

async function draftOf(uri: string): Promise<typeof Ajv> {
  if (uri.includes("2020-12")) return (await import("ajv/dist/2020.js")).Ajv2020;
  return uri.includes("2019-09") ? (await import("ajv/dist/2019.js")).Ajv2019 : (await import("ajv")).Ajv;
}

function invalid(problem: string, field?: string): WhetstoneError {
  return new WhetstoneError("INVALID_ARGUMENT", `Not a valid JSON Schema: ${problem}`, { place: { field } });
}

function faultOf({ instancePath, keyword, message, params }: ErrorObject): Fault {
  const steps = instancePath.split("/").slice(1);
  const path = steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  if (keyword === "required") return { path: [...path, params.missingProperty], keyword, problem: "It is required." };
  if (keyword === "additionalProperties") {
    return { path: [...path, params.additionalProperty], keyword, problem: "No such field is allowed." };
  }
  const choices = keyword === "enum" ? `: ${canonicalJson(params.allowedValues)}` : "";
  return { path, keyword, problem: `It ${message}${choices}.` };
}

/** The first few faults in one text, each with the path of its value under `root`. */
export function faultsText(faults: readonly Fault[], root: string): string {
  return faults
    .slice(0, 5)
    .map(({ path, problem }) => `${path.join(".") || root}: ${problem}`)
    .join(" ");
}
