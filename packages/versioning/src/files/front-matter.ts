import { WhetstoneError } from "@x/core";
import type { Parsed } from "@x/formats";
import { readYamlFile } from "@x/formats";

export interface TextFile extends Pick<Parsed, "lineOf"> {
  /** Absent where the file has no front matter. */
  readonly fields?: Record<string, unknown>;
  readonly body: string;
  /** The line of the file on which the body starts. */
  readonly bodyLine: number;
}

/** Keys that describe a prompt to people. They are accepted and are no part of it. */
export const metadataKeys = new Set(
  "$schema author authors date description license metadata model name tags title version".split(" "),
);

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** @param preamble Matches the lines that may stand above the front matter. */
export async function splitFrontMatter(text: string, file: string, preamble = /^\s*$/): Promise<TextFile> {
  const lines = text.split("\n");
  const start = lines.findIndex((line) => !preamble.test(line));
  function refuse(problem: string): never {
    throw new WhetstoneError("INVALID_PROMPT", problem, {
      place: { file, line: start + 1 },
      hint: 'Front matter is "key: value" lines between two lines of "---". If this is prompt text, put two such lines above it.',
    });
  }
  const first = lines[start]?.trim() ?? "";
  if (/^(\+\+\+|---\s*(toml|json))$/.test(first)) refuse("Only YAML front matter is read.");
  if (!/^---\s*(ya?ml)?$/.test(first)) {
    // A rule of other dashes is prompt text, unless a field follows it.
    const mistyped = /^[-–—]+$/.test(first) && /^[a-z]\w*:( |$)/.test(lines[start + 1] ?? "");
    if (mistyped) refuse(`Front matter starts with "---", not "${first}".`);
    return { body: text, bodyLine: 1, lineOf: async () => undefined };
  }

  const end = lines.findIndex((line, at) => at > start && line.trimEnd() === "---");
  if (end < 0) refuse("The front matter that starts here is never closed.");
  const { data, lineOf } = await readYamlFile(`${lines.slice(start + 1, end).join("\n")}\n`, file, {
    holds: "prompt",
    firstLine: start + 2,
  });
  const fields = data ?? {};
  if (!isMapping(fields)) refuse("The front matter that starts here has no keys.");
  let bodyAt = end + 1;
  while (lines[bodyAt]?.trim() === "") bodyAt++;
  return { fields, body: lines.slice(bodyAt).join("\n"), bodyLine: bodyAt + 1, lineOf };
}
