import { hashOf, type JsonSchema, messageOf, WhetstoneError } from "@x/core";
import { isObject } from "../data/table.js";
import { acceptedAnswers } from "./accepted.js";
import { structureOf } from "./json-value.js";
import { type Scorer, scorerOf } from "./scorer.js";
import { withinTime } from "./within-time.js";

/** What is wrong with a value, or `undefined`. */
export type Validate = (value: unknown) => string | undefined;

/** 1 when the whole output is JSON. */
export function validJson(): Scorer {
  return jsonScorer("json", () => undefined);
}

/** 1 when the whole output is JSON that fits `schema`. */
export async function jsonSchemaMatch(schema: JsonSchema): Promise<Scorer> {
  const validate = await compileSchema(schema);
  return jsonScorer(`json-schema:${hashOf(schema)}`, validate);
}

function jsonScorer(id: string, validate: Validate): Scorer {
  // These scorers need no answer, so a row's answer stands for the reply only where it is itself JSON.
  const ideal = (expected: string) => {
    const isJson = acceptedAnswers(expected)[0] === expected && structureOf(expected);
    return isJson ? { output: expected } : undefined;
  };
  return scorerOf(id, { ideal }, ({ output }) => {
    const reason = jsonFault(output, validate);
    return reason === undefined ? { score: 1 } : { score: 0, reason };
  });
}

export function jsonFault(text: string, validate: Validate): string | undefined {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const fenced = text.trimStart().startsWith("```");
    return `The answer should be JSON alone${fenced ? ", with no Markdown fence" : `: ${messageOf(error)}`}.`;
  }
  return validate(value);
}

/** Reads draft 7, or the draft of 2019 or 2020 where `$schema` names it. */
export async function compileSchema(schema: unknown, { strict = true } = {}): Promise<Validate> {
  if (!isObject(schema) || schema.$async) {
    throw new WhetstoneError("INVALID_ARGUMENT", "A JSON Schema must be an object, and without $async.");
  }
  const Ajv = await validatorFor(String(schema.$schema));
  // A misspelt keyword is refused, since it would let every answer pass. The other strict checks are matters of style.
  const checks = strict ? { strictTypes: false, strictTuples: false } : { strict, validateSchema: false };
  const ajv = new Ajv({ allErrors: true, logger: false, ...checks });
  (await import("ajv-formats")).default.default(ajv);
  let validate: ReturnType<typeof ajv.compile>;
  try {
    validate = ajv.compile(schema);
  } catch (cause) {
    throw new WhetstoneError("INVALID_ARGUMENT", `This is not a valid JSON Schema: ${messageOf(cause)}.`, { cause });
  }
  return (value) => {
    if (withinTime("The JSON Schema", () => validate(value))) return undefined;
    const faults = (validate.errors ?? []).slice(0, 5).map(({ instancePath, message, params }) => {
      const detail = params.additionalProperty ?? params.allowedValues;
      return `${instancePath || "it"} ${message}${detail === undefined ? "" : ` (${JSON.stringify(detail)})`}`;
    });
    return `The JSON does not fit the schema: ${faults.join("; ")}.`;
  };
}

async function validatorFor(draft: string) {
  if (draft.includes("2020-12")) return (await import("ajv/dist/2020.js")).Ajv2020;
  if (draft.includes("2019-09")) return (await import("ajv/dist/2019.js")).Ajv2019;
  return (await import("ajv")).Ajv;
}
