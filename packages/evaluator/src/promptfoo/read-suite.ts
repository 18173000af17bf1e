import { asText, lookUp, type Place, WhetstoneError } from "@x/core";
import { isObject, quoted, recordOf, type Table, type TableRecord } from "../data/table.js";
import { unsupported } from "./columns.js";
import type { SuiteFiles } from "./suite-files.js";
import { isTest, tableOfTests } from "./tests.js";

type Suite = Record<string, unknown>;

/** Whether this is a whole promptfoo configuration. */
export function isSuite(value: unknown): value is Suite {
  if (!isObject(value) || !("tests" in value || "scenarios" in value)) return false;
  const isReference = (test: unknown) => typeof test === "string" || isTest(test);
  return ["prompts", "providers", "defaultTest"].some((key) => key in value) || [value.tests].flat().some(isReference);
}

const ownKeys = ["tests", "scenarios", "defaultTest", "description", "assertionTemplates"];

/**
 * The tests of a configuration, each with its `defaultTest`.
 * @param alsoRead The other keys that the caller reads, and that are therefore not reported as passed over.
 */
export async function readSuite(suite: Suite, files: SuiteFiles, alsoRead: readonly string[] = []): Promise<Table> {
  const { file } = files;
  if ([suite.extensions ?? []].flat().length > 0) throw unsupported('"extensions"', { file });
  const others = Object.keys(suite).filter((key) => !ownKeys.includes(key) && !alsoRead.includes(key));
  const warnings = others.length > 0 ? [`${file}: Read the tests and passed over ${quoted(others)}.`] : [];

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

  /** Puts the contents of a file of text or data in the place of its `file://` path. */
  async function inlined(value: unknown, keepsData = false): Promise<unknown> {
    if (typeof value !== "string" || !value.startsWith("file://")) return value;
    const contents = await files.contents(value);
    return keepsData ? contents : asText(contents);
  }

  async function assertionOf(given: unknown): Promise<unknown> {
    const assertion = resolved(given);
    if (!isObject(assertion) || /javascript|python/.test(asText(assertion.type ?? ""))) return assertion;
    const { value, assert } = assertion;
    return {
      ...assertion,
      ...(value !== undefined && { value: await inlined(value, true) }),
      ...(Array.isArray(assert) && { assert: await Promise.all(assert.map(assertionOf)) }),
    };
  }

  async function testOf(value: unknown, place: Place): Promise<TableRecord> {
    const { values } = recordOf(resolved(value), place);
    const [assert, given] = [
      resolved(values.assert),
      typeof values.vars === "string" ? await files.contents(values.vars) : values.vars,
    ];
    // A variable that lists texts makes a test of each, and each may be a file.
    const varOf = async ([name, each]: [string, unknown]) => [
      name,
      name.startsWith("__")
        ? each
        : Array.isArray(each)
          ? await Promise.all(each.map((item) => inlined(item)))
          : await inlined(each),
    ];
    const vars = isObject(given) ? Object.fromEntries(await Promise.all(Object.entries(given).map(varOf))) : given;
    return {
      place,
      values: { ...values, vars, assert: Array.isArray(assert) ? await Promise.all(assert.map(assertionOf)) : assert },
    };
  }

  async function testsIn(listed: unknown): Promise<TableRecord[]> {
    const tests: TableRecord[] = [];
    for (const [at, entry] of [listed ?? []].flat().entries()) {
      const tables = typeof entry === "string" ? await files.tables(entry) : [];
      if (typeof entry !== "string") tests.push(await testOf(entry, { file, row: at + 1 }));
      for (const { records, warnings: more } of tables) {
        warnings.push(...more);
        const nested = records.some(({ values }) => isTest(values) || isObject(values.vars));
        for (const { values, place } of records) tests.push(await testOf(nested ? values : { vars: values }, place));
      }
    }
    return tests;
  }

  const tests = await testsIn(suite.tests);
  for (const scenario of [(await inlined(suite.scenarios, true)) ?? []].flat()) {
    const { config = [{}], tests: listed = [{}] } = Object(await inlined(scenario, true));
    for (const { values: shared } of await testsIn(config)) {
      for (const { values, place } of await testsIn(listed)) {
        const [vars, assert] = [
          { ...Object(shared.vars), ...Object(values.vars) },
          [shared.assert ?? [], values.assert ?? []].flat(),
        ];
        tests.push({ place, values: { ...shared, ...values, vars, assert } });
      }
    }
  }
  if (tests.length === 0 && suite.redteam)
    throw unsupported('"redteam"', { file }, "Generate its tests with promptfoo, and run the file that holds them.");
  // With no tests, promptfoo runs each prompt once.
  if (tests.length === 0 && alsoRead.length > 0) tests.push({ values: {}, place: { file } });
  const defaults = typeof suite.defaultTest === "string" ? await files.contents(suite.defaultTest) : suite.defaultTest;
  return tableOfTests(tests, {
    file,
    warnings,
    defaults: await testOf(defaults ?? {}, { file, field: "defaultTest" }),
  });
}
