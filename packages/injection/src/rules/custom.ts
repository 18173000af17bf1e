import { messageOf, WhetstoneError } from "@x/core";
import { RE2JS } from "re2js";
import { type Hit, weights } from "./rule.js";

export interface CustomPattern {
  /** Reported as the rule of its matches. */
  readonly name: string;
  /** In RE2 syntax, which has no lookaround or backreference. Case is ignored. */
  readonly pattern: string;
  /** From 0 to 1; 0.9 by default. */
  readonly weight?: number;
}

// One search is linear, but a search for every match of a pattern such as `a*b|a` is not.
const mostMatches = 100;

export function compileCustom(patterns: readonly CustomPattern[]) {
  const weightOf = new Map<string, number>();
  const compiled = patterns.map((custom, index) => {
    const refuse = (problem: string, hint: string) =>
      new WhetstoneError("INVALID_ARGUMENT", problem, { place: { field: `customPatterns[${index}]` }, hint });
    const { name, pattern, weight = 0.9 } = custom ?? {};
    if (typeof name !== "string" || !name || typeof pattern !== "string") {
      throw refuse("It lacks a name or a pattern.", "Give { name, pattern }, both as strings.");
    }
    if (weightOf.has(name) || Object.hasOwn(weights, name))
      throw refuse(`The name "${name}" is taken.`, "Choose another.");
    if (typeof weight !== "number" || !(weight > 0 && weight <= 1)) {
      throw refuse(`The weight is ${weight}.`, "Give a number above 0, up to 1.");
    }
    let regex: RE2JS;
    try {
      regex = RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE);
    } catch (error) {
      throw refuse(
        `"${name}" is invalid: ${messageOf(error)}.`,
        "Use RE2 syntax, without lookaround or backreferences.",
      );
    }
    if (regex.matcher("").find()) throw refuse(`"${name}" matches an empty text.`, "Make it need a character.");
    weightOf.set(name, weight);
    return { rule: name, regex };
  });

  function match(text: string, hits: Hit[]): void {
    for (const { rule, regex } of compiled) {
      const matcher = regex.matcher(text);
      for (let count = 1; count <= mostMatches && matcher.find(); count++) {
        // The last match takes in the rest, so that sanitising leaves none behind.
        const [start, end] = [matcher.start(), count === mostMatches ? text.length : matcher.end()];
        if (end > start) hits.push({ rule, start, end });
      }
    }
  }
  return { weightOf, match };
}
