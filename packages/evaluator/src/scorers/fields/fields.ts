import { WhetstoneError } from "@x/core";
import { mean } from "@x/stats";
import { excerpt } from "../../report/excerpt.js";
import { jsonIn } from "../find-json.js";
import { structureOf } from "../json-value.js";
import { type NumberOptions, toleranceOf } from "../number.js";
import { type Scorer, scorerOf } from "../scorer.js";
import { createMatcher, eachPath } from "./match.js";
import { type Tree, treeOf } from "./tree.js";

const mostFaults = 12;

/** Compares the output's JSON with the row's answer field by field. Each field is also a score of its own. */
export function fieldsMatch(options: NumberOptions = {}): Scorer {
  const { text: margin, allowedFor } = toleranceOf(options);
  // The slack is for rounding: in binary, 1.01 is not within 0.01 of 1.
  const match = createMatcher((a, b) => Math.abs(a - b) <= allowedFor(b) * (1 + 1e-9));
  const traits = { needsExpected: true, ideal: (output: string) => ({ output }), names };

  return scorerOf(margin ? `fields:${margin}` : "fields", traits, ({ output, expected }) => {
    const wanted = wantedIn(expected);
    const value = structureIn(output, wanted);
    if (value === undefined)
      return {
        score: 0,
        reason: `The answer should be one valid JSON ${wanted.items ? "list" : "object"}, in which no key is repeated.`,
      };

    const fields = new Map<string, number[]>();
    const faults: (() => string)[] = [];
    const score = match(wanted, treeOf(value), {
      field(path, score) {
        if (!fields.get(path.join("."))?.push(score)) fields.set(path.join("."), [score]);
      },
      fault: (path, asked, found) => void faults.push(() => faultText(path.join(".") || "an item", asked, found)),
    });
    const more = faults.length > mostFaults ? [`And ${faults.length - mostFaults} more.`] : [];
    return {
      score,
      reason: [...faults.slice(0, mostFaults).map((text) => text()), ...more].join(" ") || undefined,
      scores: Object.fromEntries([...fields].map(([name, scores]) => [name, mean(scores)])),
    };
  });
}

function names({ expected }: { expected: string }): string[] {
  const found = new Set<string>();
  eachPath(wantedIn(expected), [], (path) => found.add(path.join(".")));
  return [...found];
}

function wantedIn(expected: string): Tree {
  const value = structureOf(expected);
  if (value) return treeOf(value);
  throw new WhetstoneError("INVALID_DATA", "The row's answer is no JSON object or list, so it has no fields.", {
    hint: 'Write it like {"total": 5}.',
  });
}

/** The whole output, or else the last JSON amid its text. A malformed last one is not made good by a draft before it. */
function structureIn(output: string, wanted: Tree): unknown {
  const last = structureOf(output) ?? structureOf(jsonIn(output).at(-1)?.text ?? "");
  return Array.isArray(last) === Boolean(wanted.items) ? last : undefined;
}

function faultText(name: string, wanted: Tree, found: Tree): string {
  const [asked, given] = [wanted, found].map(({ value }) => excerpt(JSON.stringify(value ?? null), 80));
  if (found.isEmpty) return `${name}: ${asked} is missing.`;
  return wanted.isEmpty ? `${name}: ${given} should not be there.` : `${name}: ${given} should be ${asked}.`;
}
