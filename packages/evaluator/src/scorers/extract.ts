import { scoringField } from "./field.js";
import { regexOf } from "./regex.js";
import type { Reply } from "./scorer.js";
import { idOf, type Scorer, scorerOf, shown, traitsOf } from "./scorer.js";
import { withinTime } from "./within-time.js";

/** Where in an output the answer stands. Of several places, the last counts. */
export type Extraction =
  /** The first line that follows this text, in any case. */
  | { readonly after: string }
  /** The pattern's first group, or its whole match. */
  | { readonly match: string | RegExp }
  /** A field, such as `order.id`, of a JSON object anywhere in the output. */
  | { readonly field: string }
  /** What stands between `<tag>` and `</tag>`. */
  | { readonly tag: string }
  | { readonly line: "first" | "last" };

/** Gives `scorer` only the answer within the output. An output that has none scores 0. */
export function extracting(extraction: Extraction, scorer: Scorer): Scorer {
  if ("field" in extraction) return scoringField(extraction.field, scorer);
  const { id, wanted, find, wrap } = extractorOf(extraction);
  function ideal(expected: string) {
    const reply = scorer.ideal?.(expected);
    return reply && wrap && { ...reply, output: wrap(reply.output) };
  }
  function answerIn(reply: Reply) {
    const output = find(reply.output)?.trim() ?? "";
    return scorer.answerIn?.({ ...reply, output }) ?? output;
  }

  return scorerOf(
    `${id} | ${idOf(scorer)}`,
    { ...traitsOf([scorer]), ideal, answerIn, names: scorer.names },
    (input) => {
      const output = find(input.output)?.trim();
      return output ? scorer({ ...input, output }) : { score: 0, reason: `The answer should ${wanted}.` };
    },
  );
}

interface Extractor {
  readonly id: string;
  /** Completes "The answer should". */
  readonly wanted: string;
  find(output: string): string | undefined;
  /** An output that holds this answer in the right place. */
  wrap?(answer: string): string;
}

function extractorOf(how: Exclude<Extraction, { field: string }>): Extractor {
  if ("after" in how) {
    const marker = markerOf(how.after);
    return {
      id: `after:${JSON.stringify(how.after)}`,
      wanted: `come after ${shown(how.after)}`,
      find: (output) => lineAfter(marker, output),
      wrap: (answer) => `${how.after} ${answer}`,
    };
  }
  if ("match" in how) {
    const regex = regexOf(how.match);
    const everywhere = new RegExp(regex, `${regex.flags}g`);
    const find = (output: string) => {
      const last = withinTime(`The pattern ${shown(regex.source)}`, () => lastMatch(everywhere, output));
      return last?.slice(1).find((group) => group !== undefined) ?? last?.[0];
    };
    return { id: `match:${regex}`, wanted: `match ${regex}`, find };
  }
  if ("tag" in how) {
    const [opening, closing] = [`<${how.tag}>`, `</${how.tag}>`];
    const find = (output: string) => {
      const end = output.lastIndexOf(closing);
      const start = output.lastIndexOf(opening, end);
      return start < 0 || end < 0 ? undefined : output.slice(start + opening.length, end);
    };
    const wrap = (answer: string) => opening + answer + closing;
    return { id: `tag:${how.tag}`, wanted: `stand between ${opening} and ${closing}`, find, wrap };
  }
  const find = (output: string) =>
    output
      .trim()
      .split("\n")
      .at(how.line === "first" ? 0 : -1);
  return { id: `line:${how.line}`, wanted: `be on the ${how.line} line`, find, wrap: (answer) => answer };
}

/** Finds a text as whole words, in any case, also with Markdown's emphasis among them, as in "**Answer**:". */
function markerOf(text: string): RegExp {
  const parts = (text.match(/[\p{L}\p{M}\d]+|\s+|./gsu) ?? []).map((part) => {
    if (/^\s/.test(part)) return String.raw`\s+`;
    if (/[:：]/.test(part)) return String.raw`[^\S\n]?[:：]`;
    return /['’]/.test(part) ? "['’]" : part.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
  });
  const start = /^\p{Cased}/u.test(text) ? String.raw`(?<!\p{Cased})` : "";
  const end = /\p{Cased}$/u.test(text) ? String.raw`(?!\p{Cased})` : /\d$/.test(text) ? String.raw`(?!\d)` : "";
  return new RegExp(start + parts.join("[*_]{0,3}") + end, "giu");
}

function lineAfter(marker: RegExp, output: string): string | undefined {
  const last = lastMatch(marker, output);
  if (!last) return undefined;
  // A colon or Markdown's emphasis may stand between the marker and the answer.
  const end = last.index + last[0].length;
  const [passed = "", answer = ""] = /^(?:_{1,3}(?=[\s:：]))?[\s:：*]*(.*)/.exec(output.slice(end)) ?? [];
  // Emphasis that opens before the answer may close after it.
  const line = output.slice(output.lastIndexOf("\n", last.index) + 1, end + passed.length - answer.length);
  const isOpen = (mark: RegExp) => (line.match(mark)?.length ?? 0) % 2 === 1;
  if (isOpen(/\*+/g)) return answer.replace(/(?<!\*)\*+(?=\.?\s*$)/, "");
  return line.startsWith("_") && isOpen(/_+/g) ? answer.replace(/(?<!_)_+(?=\.?\s*$)/, "") : answer;
}

function lastMatch(regex: RegExp, text: string): RegExpExecArray | undefined {
  let last: RegExpExecArray | undefined;
  for (const match of text.matchAll(regex)) if (match[0] !== "") last = match;
  return last;
}
