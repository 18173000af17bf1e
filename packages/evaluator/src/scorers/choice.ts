import { WhetstoneError } from "@x/core";
import { acceptedAnswers, bestOf } from "./accepted.js";
import { boxedIn } from "./numerals.js";
import type { Reply } from "./scorer.js";
import { type Scorer, scorerOf, shown } from "./scorer.js";

/** "A" and "I" are also words, so before another word they count only if that word cannot follow the article or the pronoun. */
const isWord = String.raw`[AI] (?!(?:because|since|as|is|was|and|or|but|which|seems|fits)\b)\p{Ll}`;
const letter = String.raw`(?:[(\[][A-Za-z][)\]]|(?!${isWord})[A-Z](?![\p{Cased}\d+#]|['’.-]\p{Cased})|[a-z](?=[.,;)]?(?:\n|$)|\)|, [a-z]\b| because| since))`;
const choice = String.raw`(?<![\p{Cased}\d])${letter}(?:(?:,? (?:and|or|&) |, ?| ?[/&] ?)${letter}){0,25}`;
const notRejected = "(?![.):]? (?:is not|isn['’]t|is wrong|is incorrect))";

/** A pattern for these words in any case. The flag `i` would also make a choice of every lower-case letter. */
function anyOf(words: string): string {
  return `(?:${words.replace(/\p{Ll}/gu, (char) => `[${char}${char.toUpperCase()}]`)})`;
}

const option = `(?:${anyOf("option|choice|letter")} )?`;
const answer = anyOf("answer|choice|option|antwort|respuesta|resposta|réponse|risposta|ответ|答案|正解|الإجابة");
const is = anyOf("is|would be|must be|should be|ist|es|est|é|è|هي|是|为|は");
const right = anyOf("correct|right|best|answer");
/** A negation earlier in the clause, as in "I do not think B is correct". */
const denial = String.raw`(?:\b${anyOf("not|nor|neither|doubt")}|n['’]t)\b(?:(?! (?:but|so) )[^.,;:\n]){0,40}`;

/** The ways to give a choice, the most explicit first. */
const forms = [
  String.raw`(?<!${anyOf("wrong|incorrect")} )${answer}(?:"? ?[:=>]| ?${is}:?| -)\s*"?${option}(${choice})${notRejected}`,
  `${anyOf("i choose|i pick|i select|go with")} ${option}(${choice})`,
  `(?<!${denial})(${choice}) is (?:the )?${right}`,
  String.raw`(?:^|\n|${anyOf("it is|it's|it’s|say")} )["']?${option}(${choice})[.)"']{0,2}$`,
].map((form) => new RegExp(form, "gu"));

/** A choice that starts a line, as in "B) Paris", or stands in brackets. A reply that lists the options has several. */
const label = new RegExp(
  String.raw`(?:(?<![^\n])${option}(?=[A-Z][.):](?!\p{Cased})|[a-z]\)|[A-Z](?:\n|,? (?:-|because|since) ))|(?<!\p{Cased}|not )(?=\([A-Z]\)))(${choice})${notRejected}`,
  "gu",
);

/** 1 when the output chooses the answer's letter, or its letters, in a multiple-choice question. */
export function choiceMatch(): Scorer {
  const ideal = (expected: string) => ({ output: choiceIn(acceptedAnswers(expected)[0] ?? "") ?? expected });
  const answerIn = ({ output }: Reply) => choiceIn(output);
  return scorerOf("choice", { needsExpected: true, ideal, answerIn }, ({ output, expected }) => {
    const found = choiceIn(output);
    return bestOf(acceptedAnswers(expected), (accepted) => {
      const wanted = choiceIn(accepted);
      if (wanted === undefined) {
        throw new WhetstoneError("INVALID_DATA", `The row's answer ${shown(accepted)} is no choice.`, {
          hint: 'Write the letter of the right option, such as B, or "A, C" where several must be chosen.',
        });
      }
      if (found === wanted) return { score: 1 };
      const told = found ? `The choice is ${found}` : "The answer names no single choice";
      return { score: 0, reason: `${told}; it should be ${wanted}.` };
    });
  });
}

/** The letters that a text chooses, in upper case and in order, such as "A, C". */
function choiceIn(text: string): string | undefined {
  const boxed = boxedIn(text);
  const inBox = boxed === undefined ? undefined : choiceIn(boxed);
  if (inBox) return inBox;
  const plain = text
    .normalize("NFKC")
    .replace(/\\[a-z]+\{|\\[()[\]]|[*_`${}]/g, "")
    .replace(/[^\S\n]+/g, " ")
    .replace(/ ?\n ?/g, "\n")
    .replaceAll("。", ".")
    .trim();
  for (const form of forms) {
    const last = [...plain.matchAll(form)].at(-1)?.[1];
    if (last) return lettersOf(last);
  }
  const labels = new Set(Array.from(plain.matchAll(label), ([, written = ""]) => lettersOf(written)));
  return labels.size === 1 ? [...labels][0] : undefined;
}

/** "A or B" chooses neither. */
function lettersOf(written: string): string | undefined {
  if (/ or |\//.test(written)) return undefined;
  return [...new Set(written.toUpperCase().match(/\b[A-Z]\b/g))].sort().join(", ");
}
