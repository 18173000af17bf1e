import { dirname, isAbsolute, join } from "node:path";
import { lookUp, WhetstoneError } from "@x/core";
import { isObject, quoted, recordOf, type Table, type TableRecord } from "../data/table.js";
import { unsupported } from "./columns.js";
import { isTest, tableOfTests } from "./tests.js";

type Suite = Record<string, unknown>;

interface SuiteSource {
  readonly file: string;
  readTests(path: string): Promise<Table>;
  readYaml(path: string): Promise<unknown>;
}

/** Whether this is a whole promptfoo configuration. */
export function isSuite(value: unknown): value is Suite {
  if (!isObject(value) || !("tests" in value)) return false;
  const isReference = (test: unknown) => typeof test === "string" || isTest(test);
  return ["prompts", "providers", "defaultTest"].some((key) => key in value) || [value.tests].flat().some(isReference);
}

/** The `tests` of a configuration, each with its `defaultTest`. */
export async function readSuite(suite: Suite, { file, readTests, readYaml }: SuiteSource): Promise<Table> {
  for (const key of ["scenarios", "extensions", "redteam"]) if (suite[key]) throw unsupported(`"${key}"`, { file });
  function pathOf(reference: string, extensions: RegExp): string {
    const path = reference.replace(/^file:\/\//, "");
    if (!extensions.test(path) || /:\/\/|\*/.test(path)) {
      throw unsupported(`source of tests ${quoted([reference])}`, { file }, "Name one data file; code is never run.");
    }
    return isAbsolute(path) ? path : join(dirname(file), path);
  }
  /** Follows `$ref` where promptfoo's own examples use it: for a test, its assertions, or one of them. */
  function resolved(value: unknown): unknown {
    if (!isObject(value) || typeof value.$ref !== "string") return value;
    const { $ref, ...rest } = value;
    const target = $ref.startsWith("#/") ? lookUp(suite, $ref.slice(2).replaceAll("/", ".")) : undefined;
    if (target !== undefined) return isObject(target) ? { ...target, ...rest } : target;
    throw new WhetstoneError("INVALID_DATA", `The $ref ${quoted([$ref])} names nothing in this file.`, {
      place: { file },
    });
  }
  function testOf(value: unknown, place: TableRecord["place"]): TableRecord {
    const { values } = recordOf(resolved(value), place);
    const assert = resolved(values.assert);
    return { values: { ...values, assert: Array.isArray(assert) ? assert.map(resolved) : assert }, place };
  }

  const others = Object.keys(suite).filter(
    (key) => !["tests", "defaultTest", "description", "assertionTemplates"].includes(key),
  );
  const warnings = others.length > 0 ? [`${file}: Read the tests and passed over ${quoted(others)}.`] : [];
  const tests: TableRecord[] = [];
  for (const [at, entry] of [suite.tests ?? []].flat().entries()) {
    if (typeof entry !== "string") {
      tests.push(testOf(entry, { file, row: at + 1 }));
      continue;
    }
    const table = await readTests(pathOf(entry, /\.(csv|tsv|jsonl?|xlsx|ya?ml)$/i));
    warnings.push(...table.warnings);
    const nested = table.records.some(({ values }) => isTest(values));
    for (const { values, place } of table.records) {
      tests.push(nested ? testOf(values, place) : { values: { vars: values }, place });
    }
  }
  const given = suite.defaultTest ?? {};
  const defaults = typeof given === "string" ? await readYaml(pathOf(given, /\.(json|ya?ml)$/i)) : given;
  return tableOfTests(tests, { file, warnings, defaults: testOf(defaults, { file, field: "defaultTest" }) });
}
