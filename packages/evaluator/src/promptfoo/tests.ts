import { asText, type Place, WhetstoneError } from "@x/core";
import { checkRowCount, isObject, quoted, type Table, type TableRecord, tableOfRecords } from "../data/table.js";
import { isBlank, unsupported } from "./columns.js";

type Fields = Record<string, unknown>;

const testKeys = ["description", "vars", "assert", "threshold", "metadata", "options", "provider"];
/** The options that are settings for the provider. */
const settingKeys = ["response_format", "tools", "temperature", "max_tokens"];
const optionKeys = [
  "prefix",
  "suffix",
  "transform",
  "postprocess",
  "disableVarExpansion",
  "disableDefaultAsserts",
  ...settingKeys,
];
const assertionKeys = [
  "type",
  "value",
  "threshold",
  "weight",
  "metric",
  "transform",
  "contextTransform",
  "config",
  "assert",
  "description",
  "$ref",
];

/** These change what promptfoo asks or checks, so a test cannot be run without them. Any other key is passed over with a warning. */
const refusedKeys = ["providers", "prompts", "providerOutput", "assertScoringFunction"];
const refusedOptions = ["transformVars", "storeOutputAs", "factuality"];

export function isTest(value: unknown): boolean {
  if (!isObject(value)) return false;
  const asserts = Array.isArray(value.assert) && value.assert.some(isObject);
  return asserts || (isObject(value.vars) && Object.keys(value).every((key) => testKeys.includes(key)));
}

/** Turns a table of `vars` and `assert` into the columns of promptfoo's CSV. Any other table stays as it is. */
export function flattenTests(table: Table): Table {
  const nested = ["vars", "assert"].some((key) => table.columns.includes(key));
  if (!nested || !table.records.some(({ values }) => isTest(values))) return table;
  return tableOfTests(table.records, { file: table.file, warnings: table.warnings });
}

export function tableOfTests(
  tests: readonly TableRecord[],
  { file, warnings, defaults }: { file?: string; warnings: readonly string[]; defaults?: TableRecord },
): Table {
  const shared = readTest(defaults ?? { values: {}, place: {} });
  const records: TableRecord[] = [];
  const passedOver = new Set(shared.others);
  for (const record of tests) {
    const own = readTest(record);
    const options = { ...shared.options, ...own.options };
    const assertions = [...(own.options.disableDefaultAsserts ? [] : shared.assert), ...own.assert];
    for (const key of own.others) passedOver.add(key);
    const metadata = Object.entries({ ...shared.metadata, ...own.metadata });
    const settings = Object.entries(options).filter(([key]) => settingKeys.includes(key));
    // The tests of a CSV file bring these columns along among their variables.
    const cell = (name: string, value: unknown) => [name, isBlank(own.vars[name]) ? value : own.vars[name]];
    const columns = Object.fromEntries(
      [
        cell("__description", record.values.description),
        cell("__threshold", record.values.threshold ?? defaults?.values.threshold),
        cell("__prefix", options.prefix),
        cell("__suffix", options.suffix),
        cell("__transform", options.transform ?? options.postprocess),
        cell("__provider", record.values.provider ?? defaults?.values.provider),
        cell("__settings", settings.length > 0 ? Object.fromEntries(settings) : undefined),
        ...metadata.map(([key, value]) => cell(`__metadata:${key}`, value)),
        ...assertions.map((assertion, at) => [`__expected[${at + 1}]`, assertion]),
        // The blank column says that a test with no assertion is meant so, and lacks no answer.
        ...(assertions.length === 0 && !("expected" in own.vars) ? [["__expected[1]", ""]] : []),
      ].filter(([, value]) => value !== undefined),
    );
    const vars = { ...shared.vars, ...own.vars };
    for (const each of options.disableVarExpansion ? [vars] : combinations(vars, records.length, file)) {
      records.push({ values: { ...each, ...columns }, place: record.place });
    }
  }
  // A prompt that shows one test's prefix shows every test's.
  for (const name of ["__prefix", "__suffix"]) {
    if (records.some(({ values }) => name in values)) for (const { values } of records) values[name] ??= "";
  }
  const why =
    passedOver.has("provider") || passedOver.has("rubricPrompt") ? " The run's judge and embedder grade instead." : "";
  const warning = `${file}: Passed over ${quoted([...passedOver])} in the tests.${why}`;
  return tableOfRecords(records, file, [...warnings, ...(passedOver.size > 0 ? [warning] : [])]);
}

function readTest({ values, place }: TableRecord) {
  const fields = (key: string): Fields => {
    const value = values[key] ?? {};
    if (isObject(value)) return value;
    throw malformed(place, key, "names with their values", value);
  };
  const [vars, options, metadata] = [fields("vars"), fields("options"), fields("metadata")];
  for (const key of Object.keys(values)) if (refusedKeys.includes(key)) throw unsupported(`test field "${key}"`, place);
  for (const key of Object.keys(options)) if (refusedOptions.includes(key)) throw unsupported(`option "${key}"`, place);
  const assert = values.assert ?? [];
  if (!Array.isArray(assert) || !assert.every(isObject))
    throw malformed(place, "assert", "a list of assertions", assert);
  const beyond = (given: Fields, known: readonly string[]) => Object.keys(given).filter((key) => !known.includes(key));
  const others = [
    ...beyond(values, testKeys),
    ...beyond(options, optionKeys),
    ...assert.flatMap((each) => beyond(each, assertionKeys)),
  ];
  return { vars, options, metadata, assert, others };
}

/** A variable that lists texts makes one test of each. */
function combinations(vars: Fields, rowsSoFar: number, file?: string): Fields[] {
  const lists = Object.entries(vars).filter(
    (entry): entry is [string, unknown[]] => Array.isArray(entry[1]) && typeof entry[1][0] === "string",
  );
  checkRowCount(rowsSoFar + lists.reduce((count, [, list]) => count * list.length, 1), file);
  let rows = [vars];
  for (const [name, list] of lists) rows = rows.flatMap((row) => list.map((value) => ({ ...row, [name]: value })));
  return rows;
}

function malformed(place: Place, field: string, wanted: string, value: unknown): WhetstoneError {
  const problem = `This must be ${wanted}, not ${asText(value).slice(0, 60)}.`;
  return new WhetstoneError("INVALID_DATA", problem, { place: { ...place, field } });
}
