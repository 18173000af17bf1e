import { asText, lookUp } from "@x/core";
import { isObject } from "../data/table.js";
import { jsonIn } from "./find-json.js";
import { structureOf } from "./json-value.js";
import type { Reply } from "./scorer.js";
import { idOf, type Scorer, scorerOf, shown, traitsOf } from "./scorer.js";

/** Gives `scorer` one field of the output's JSON. Where the row's answer is an object with that field, it is narrowed too. */
export function scoringField(path: string, scorer: Scorer): Scorer {
  const fieldOf = (expected: string) => {
    const whole = structureOf(expected);
    return isObject(whole) ? lookUp(whole, path) : undefined;
  };

  function ideal(expected: string) {
    const wanted = fieldOf(expected);
    const reply = scorer.ideal?.(wanted === undefined ? expected : asText(wanted));
    if (!reply) return undefined;
    const value = wanted !== undefined && scorer.needsExpected ? wanted : reply.output;
    const object = path.split(".").reduceRight((inner, key) => ({ [key]: inner }), value);
    return { ...reply, output: JSON.stringify(object) };
  }

  function answerIn({ output }: Reply) {
    const values = jsonIn(output).map(({ object }) => object && lookUp(object, path));
    return asText(values.findLast((value) => value !== undefined) ?? "");
  }

  return scorerOf(`field:${path} | ${idOf(scorer)}`, { ...traitsOf([scorer]), ideal, answerIn }, (input) => {
    const fail = (should: string) => ({ score: 0, reason: `The answer should ${should}.` });
    // Malformed JSON that names the field is the model's last word too, so an earlier draft cannot stand in for it.
    const last = jsonIn(input.output).findLast(({ text, object }) =>
      object ? lookUp(object, path) !== undefined : text.includes(path.split(".").at(-1) ?? path),
    );
    if (last && !last.object) return fail(`be valid JSON, with the field ${shown(path)}`);
    const found = last?.object && lookUp(last.object, path);
    if (found === undefined) return fail(`be the field ${shown(path)} of a JSON object`);

    const wanted = fieldOf(input.expected);
    const [output, expected] = [asText(found).trim(), wanted === undefined ? input.expected : asText(wanted).trim()];
    if (scorer.needsExpected && wanted !== undefined) {
      if (expected === "") return output === "" ? { score: 1 } : fail(`leave the field ${shown(path)} blank`);
      // A list inside the expected object is that field's value, not a choice of accepted answers.
      if (Array.isArray(wanted) && !Array.isArray(found)) return fail(`have a list in the field ${shown(path)}`);
    }
    return output ? scorer({ ...input, output, expected }) : fail(`fill the field ${shown(path)}`);
  });
}
