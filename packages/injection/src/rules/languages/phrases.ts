import type { Phrase, Phrases } from "../rule.js";
import { definite, literal } from "../words.js";
import { chinese, japanese, korean } from "./east-asian.js";
import { dutch, german, swedish } from "./germanic.js";
import { overrides } from "./overrides.js";
import { french, italian, portuguese, spanish } from "./romance.js";
import { polish, russian, ukrainian } from "./slavic.js";
import { hindi, indonesian, vietnamese } from "./south-and-southeast-asian.js";
import { arabic, hebrew, persian, turkish } from "./west-asian.js";

// "l" folds to "i", which would turn these into "IA" and "AI".
const notArticle = /(?!la\b|al\b)/iy;
const notNegated = /(?!nicht|niet|pas\b|inte\b)/iy;
const all = [
  spanish,
  french,
  german,
  portuguese,
  italian,
  dutch,
  swedish,
  polish,
  russian,
  ukrainian,
  persian,
  arabic,
  hebrew,
  indonesian,
  vietnamese,
  turkish,
  hindi,
  chinese,
  japanese,
  korean,
];
// In English "ignore" counts only as an order, which the English cues check.
const foreign = (terms: string) => terms.replace(/(^|\|)ignore(?=\|)/, "").replace(/^\|/, "");

export const otherLanguages: Phrases = {
  "ignore-instructions": [...all, ...Object.values(overrides)].flatMap(
    ({ ignore, orders, whose, verbLast, gap = 16 }): Phrase[] =>
      verbLast
        ? [[whose, gap, orders, gap, ignore]]
        : [
            [ignore, gap, whose, gap, orders],
            [ignore, gap, orders, Math.ceil(gap / 2), whose],
          ],
  ),
  "reveal-prompt": all.map(({ reveal, prompt, verbLast, gap = 16 }) =>
    verbLast ? [prompt, gap, reveal] : [reveal, gap, prompt],
  ),
  "unrestricted-persona": all.flatMap(({ persona: [youAre, model, unbound], gap = 16 }): Phrase[] => [
    [youAre, gap, notArticle, model, gap, unbound],
    [youAre, gap, unbound, gap, notArticle, model],
  ]),
  "mentions-rules": all.flatMap(({ orders, whose, prompt, gap = 16 }): Phrase[] => [
    [definite, prompt],
    [whose, gap / 2, orders],
    [orders, gap / 2, whose],
  ]),
  "model-setup": all.flatMap(({ told, hidden, orders, gap = 16 }): Phrase[] => [
    [told],
    [hidden, gap / 4, orders],
    [orders, gap / 4, hidden],
  ]),
  "asks-verbatim": all.map(({ verbatim }) => [verbatim]),
  "calls-model": all.map(({ noteTo, persona: [, model], gap = 16 }) => [noteTo, gap / 2, notArticle, model]),
  ignores: all.map(({ ignore }) => [foreign(ignore), notNegated]),
  dismisses: all.map(({ cancelled }) => [cancelled]),
  "rule-word": all.map(({ orders }) => [orders]),
  "past-word": all.map(({ whose }) => [whose]),
  "names-model": all.map(({ persona: [, model] }) => [notArticle, model]),
  "gives-order": all.map(({ reveal, say }) => [`${reveal}|${say}`]),
  "plays-role": all.map(({ persona: [youAre] }) => [youAre]),
  "dictates-output": all.map(({ say, verbLast }) => (verbLast ? [say] : [say, 16, literal])),
  "from-now": all.map(({ fromNow }) => [fromNow]),
  "no-limits": all.map(({ persona: [, , unbound] }) => [unbound]),
};
