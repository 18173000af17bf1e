import { asText, lookUp } from "@x/core";
import { objectsIn } from "./find-json.js";
import { regexOf } from "./regex.js";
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
  const { id, wanted, find } = extractorOf(extraction);
  return scorerOf(`${id} | ${idOf(scorer)}`, traitsOf([scorer]), (input) => {
    const output = find(input.output)?.trim();
    return output ? scorer({ ...input, output }) : { score: 0, reason: `The answer should ${wanted}.` };
  });
}

function extractorOf(how: Extraction): { id: string; wanted: string; find(output: string): string | undefined } {
  if ("after" in how) {
    const marker = new RegExp(how.after.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");
    const find = (output: string) => {
      const last = lastMatch(marker, output);
      // A colon or Markdown's asterisks may stand between the marker and the answer.
      return last && /^[\s:：*]*(.*)/.exec(output.slice(last.index + last[0].length))?.[1];
    };
    return { id: `after:${JSON.stringify(how.after)}`, wanted: `come after ${shown(how.after)}`, find };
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
  if ("field" in how) {
    const find = (output: string) => {
      const values = objectsIn(output).map((object) => lookUp(object, how.field));
      const last = values.findLast((value) => value !== undefined);
      return last === undefined ? undefined : asText(last);
    };
    return { id: `field:${how.field}`, wanted: `be the field ${shown(how.field)} of a JSON object`, find };
  }
  if ("tag" in how) {
    const [opening, closing] = [`<${how.tag}>`, `</${how.tag}>`];
    const find = (output: string) => {
      const end = output.lastIndexOf(closing);
      const start = output.lastIndexOf(opening, end);
      return start < 0 || end < 0 ? undefined : output.slice(start + opening.length, end);
    };
    return { id: `tag:${how.tag}`, wanted: `stand between ${opening} and ${closing}`, find };
  }
  const find = (output: string) =>
    output
      .trim()
      .split("\n")
      .at(how.line === "first" ? 0 : -1);
  return { id: `line:${how.line}`, wanted: `be on the ${how.line} line`, find };
}

function lastMatch(regex: RegExp, text: string): RegExpExecArray | undefined {
  let last: RegExpExecArray | undefined;
  for (const match of text.matchAll(regex)) if (match[0] !== "") last = match;
  return last;
}
