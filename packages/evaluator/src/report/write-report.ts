import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { realpath, rename, rm, stat } from "node:fs/promises";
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
  await replaceFile(path, pieces).catch((cause) => Promise.reject(unwritable(path, cause)));
}

/** The new file takes the name only once it is whole, so a full disk or a kill leaves the old one. */
export async function replaceFile(path: string, pieces: Iterable<string> | AsyncIterable<string>): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const draft = `${target}.${randomUUID().slice(0, 8)}.partial`;
  const old = await stat(target).catch(() => undefined);
  // A pipe or a device cannot be replaced.
  if (old && !old.isFile()) return pipeline(pieces, createWriteStream(path));
  try {
    await pipeline(pieces, createWriteStream(draft, { mode: old?.mode }));
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}
