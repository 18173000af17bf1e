import { WhetstoneError } from "@x/core";
import type { Source } from "./assemble.js";

export interface Citation {
  readonly number: number;
  /** `wrong-id`: the number exists, but the answer gives it another source's name. */
  readonly status: "valid" | "unknown-source" | "wrong-id";
  /** The span in the answer of the brackets that hold it. */
  readonly start: number;
  readonly end: number;
}

export interface CitationCheck {
  /** Whether the answer cites something, and every citation is valid. */
  readonly ok: boolean;
  readonly citations: Citation[];
  /** The numbers of the sources that have no valid citation. */
  readonly unused: number[];
}

const keyword = "(?:sources?|المصدر|المصادر)";
const digits = "[0-9٠-٩۰-۹０-９]{1,9}";
const brackets = new RegExp(
  String.raw`[[［【] ?(${keyword}[^[\]［］【】\n]*)[\]］】]|\((${keyword} ?${digits}[^()\n]*)\)`,
  "giu",
);
const nextSource = new RegExp(`[,;،] ?(?=${keyword} ?${digits})`, "iu");
const reference = new RegExp(
  `^${keyword}[ #:]{0,3}(${digits}(?:(?:[ ,،&]|and|و){1,6}${digits}| ?[-–] ?${digits}){0,99})(?: ?[:：](.*))?`,
  "iu",
);
const range = new RegExp(`(${digits})(?: ?[-–] ?(${digits}))?`, "gu");

/** A fenced block, which may be cut off, or a span in backticks. */
const code = /(```|~~~).*?(?:\1|$)|`[^`\n]+`/gs;
/** Within code, a variable such as `source9`. Written with a space, it is a citation in a comment or a string. */
const variableInCode = /(?<=[[(] ?)sources?(?=:?\d)/gi;
/** Outside it, the same as an index or an argument: `rows[source9]`, `grid[0][source9]` or `read(source9)`. */
const variableInProse = /(?<=[\w$](?:\[\w{0,40}\]|\(\)){0,4}[[(])sources?(?=:?\d)/g;

/** Checks that what an answer cites was in its prompt. It cannot tell whether a source supports the claim. */
export function checkCitations(
  answer: string,
  sources: readonly Pick<Source, "number" | "id" | "label">[],
): CitationCheck {
  if (typeof answer !== "string" || !Array.isArray(sources) || !sources.every((one) => Number.isInteger(one?.number))) {
    throw new WhetstoneError(
      "INVALID_ARGUMENT",
      "checkCitations takes the answer's text and the sources of its prompt.",
    );
  }
  const known = new Map(sources.map((source) => [source.number, source]));
  const citations: Citation[] = [];
  for (const { 0: whole, 1: square, 2: round, index: start } of withoutVariables(answer).matchAll(brackets)) {
    for (const part of (square ?? round ?? "").split(nextSource)) {
      const [, list = "", name] = reference.exec(part) ?? [];
      const numbers = numbersOf(list, sources.length);
      for (const number of numbers) {
        const source = known.get(number);
        const named = name === undefined || numbers.length > 1 || isNameOf(name.trim(), source?.id, source?.label);
        const status = !source ? "unknown-source" : named ? "valid" : "wrong-id";
        citations.push({ number, status, start, end: start + whole.length });
      }
    }
  }
  const cited = new Set(citations.filter(({ status }) => status === "valid").map(({ number }) => number));
  return {
    ok: citations.length > 0 && citations.every(({ status }) => status === "valid"),
    citations,
    unused: [...known.keys()].filter((number) => !cited.has(number)),
  };
}

/** Blanks out the variables that look like citations, and keeps every other character in its place. */
function withoutVariables(answer: string): string {
  const blank = (name: string) => "_".repeat(name.length);
  return answer.replace(variableInProse, blank).replace(code, (span) => span.replace(variableInCode, blank));
}

/** A name may be followed by a place, as in "terms.pdf, page 4". */
function isNameOf(name: string, ...ids: (string | undefined)[]): boolean {
  return ids.some((id) => id !== undefined && (name === id.trim() || name.startsWith(`${id.trim()},`)));
}

function numbersOf(list: string, sources: number): number[] {
  return [...list.matchAll(range)].flatMap(([, first = "", last = first]) => {
    const [from, to] = [numberOf(first), numberOf(last)];
    // A range past the last source is wrong at its end, and is not spelled out.
    if (to < from || to > sources) return [...new Set([from, to])];
    return Array.from({ length: to - from + 1 }, (_, at) => from + at);
  });
}

/** In each of the four scripts above, a digit's value is the last four bits of its code. */
function numberOf(written: string): number {
  return [...written].reduce((value, digit) => value * 10 + (digit.charCodeAt(0) & 15), 0);
}
