import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { GateResult, Result } from "./gates.js";
import type { NamedGrid } from "./grid.js";
import { gridFormats } from "./grid.js";
import { junitReport } from "./junit.js";
import { markdownReport } from "./markdown.js";
import { checkWritable, formatFor, type OutputRules, unwritable } from "./output-path.js";
import { csvReport, jsonReport } from "./rows.js";

const formats = new Map<string, (result: Result, gates: readonly GateResult[]) => Iterable<string>>([
  [".csv", csvReport],
  [".json", jsonReport],
  [".xml", junitReport],
  [".md", markdownReport],
]);

/**
 * Throws unless a report can be written to `path`, for callers that check before they spend.
 * `extensions` is for a report that they write themselves.
 */
export async function checkReportPath(
  path: string,
  { extensions = [...formats.keys()], ...rules }: OutputRules & { readonly extensions?: readonly string[] } = {},
): Promise<void> {
  formatFor(path, new Map(extensions.map((extension) => [extension, true])));
  await checkWritable(path, rules);
}

/** Writes an evaluation, a comparison or grids as CSV, JSON, JUnit (`.xml`) or Markdown, by the path's extension. */
export async function writeReport(
  path: string,
  result: Result | readonly NamedGrid[],
  { gates = [] }: { gates?: readonly GateResult[] } = {},
): Promise<void> {
  const pieces = "rows" in result ? formatFor(path, formats)(result, gates) : formatFor(path, gridFormats)(result);
  await pipeline(pieces, createWriteStream(path)).catch((cause) => Promise.reject(unwritable(path, cause)));
}
