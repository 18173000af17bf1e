import { definePrompt, isSlot, type Prompt } from "@x/core";
import { escapeUnprintable, yamlLines } from "../files/format-prompt.js";
import { shortId } from "../names.js";
import { diffExamples } from "./diff-examples.js";
import { hunksOf } from "./hunks.js";

const contextLines = 3;

/** A unified line diff for people to read, with no colour and no final newline. Equal prompts give "". */
export function diffPrompts(a: Prompt, b: Prompt): string {
  const [before, after] = [definePrompt(a), definePrompt(b)];
  const lines = [...hunks(linesOf(before), linesOf(after)), ...diffExamples(before.examples, after.examples)];
  return escapeUnprintable(lines.join("\n"));
}

/** The diffs of a program's prompts, each under its name where there are several. */
export function diffPrograms(
  before: Readonly<Record<string, Prompt>>,
  after: Readonly<Record<string, Prompt>>,
): string {
  const diffs = Object.entries(before).map(([name, prompt]) => [name, diffPrompts(prompt, after[name] ?? prompt)]);
  return diffs
    .flatMap(([name, diff]) => (!diff ? [] : diffs.length > 1 ? `=== ${name} ===\n${diff}` : diff))
    .join("\n");
}

/** The same kind of diff for two pieces of JSON, shown as YAML under `heading`. */
export function diffValues(heading: string, a: unknown, b: unknown): string {
  const shown = (value: unknown) => block(heading, yamlLines(typeof value === "object" && value ? value : { value }));
  return escapeUnprintable(hunks(shown(a), shown(b)).join("\n"));
}

/** Headings start at the margin and all else is indented, so no text can pass for a heading. */
function block(heading: string, lines: string[]): string[] {
  return [`[${heading}]`, ...lines.map((line) => `  ${line}`)];
}

function linesOf({ syntax, sections, examples: _, fieldOrder: __, ...rest }: Prompt): string[] {
  return [
    ...sections.flatMap((section) => {
      if (isSlot(section)) return [`[slot ${JSON.stringify(section.slot)}]`];
      const { role, name, frozen, included = [], content } = section;
      const pins = included.map(
        (pin) => `from ${JSON.stringify(pin.name + (pin.ref ? `@${pin.ref}` : ""))} at ${shortId(pin.id)}`,
      );
      return block(
        [role, name && JSON.stringify(name), frozen && "frozen", ...pins].filter(Boolean).join(" "),
        content.split("\n"),
      );
    }),
    ...Object.entries(rest).flatMap(([field, value]) =>
      block(field, typeof value === "string" ? [JSON.stringify(value)] : yamlLines(value)),
    ),
    `[syntax ${syntax}]`,
  ];
}

function hunks(before: string[], after: string[]): string[] {
  const lines = marked(before, after);
  const isChanged = (line: string) => !line.startsWith(" ");
  const shown: string[] = [];
  let heading = "";
  let inHunk = false;
  lines.forEach((line, at) => {
    if (line[1] === "[") heading = line.slice(2, -1);
    const isNear = lines.slice(Math.max(0, at - contextLines), at + contextLines + 1).some(isChanged);
    if (isNear && !inHunk) shown.push(`@@ ${heading} @@`);
    inHunk = isNear;
    // The syntax seldom changes, and says nothing as context.
    if (isNear && !line.startsWith(" [syntax ")) shown.push(isChanged(line) ? markTrailingSpace(line) : line);
  });
  return shown;
}

/** Every line of both texts, each led by its sign. */
function marked(before: string[], after: string[]): string[] {
  const signed = (sign: string, lines: readonly string[]) => lines.map((line) => sign + line);
  let passed = 0;
  const changed = hunksOf(before, after).flatMap(({ start, end, items }) => {
    const kept = before.slice(passed, start);
    passed = end;
    return [...signed(" ", kept), ...signed("-", before.slice(start, end)), ...signed("+", items)];
  });
  return [...changed, ...signed(" ", before.slice(passed))];
}

/** Otherwise two lines that differ only in white space at their ends would look the same. */
function markTrailingSpace(line: string): string {
  return line.length > 3 && /\s/.test(line.slice(-1)) ? `${line}¶` : line;
}
