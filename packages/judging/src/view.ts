import { type BlindPair, type BlindTest, counted, hashOf, plainPercent, points } from "@x/core";
import { alphaForLook, mean } from "@x/stats";
import { type Result, standingOf } from "./standing.js";
import type { Head, Pair, State } from "./stored.js";

export const isWaiting = ({ answers, judged }: Pair) => answers !== undefined && judged === undefined;

/** Whose answers stand on the left and on the right. */
function sidesOf({ secret }: Head, { key }: Pair) {
  const sides = ["baseline", "candidate"] as const;
  return hashOf([secret, key]) < "8" ? sides : ([sides[1], sides[0]] as const);
}

export function blinded(head: Head, pair: Pair): BlindPair {
  const [left = "", right = ""] = sidesOf(head, pair).map((side) => pair.answers?.[side].text);
  return { number: pair.number, input: pair.input, left, right };
}

export function preferredIn(head: Head, pair: Pair): "baseline" | "candidate" | undefined {
  const choice = pair.judged?.choice;
  return choice === "left" || choice === "right" ? sidesOf(head, pair)[choice === "left" ? 0 : 1] : undefined;
}

function resultOf(head: Head, pair: Pair): Result {
  if (!pair.answers) return pair.isLost ? "unjudged" : "same";
  const preferred = preferredIn(head, pair);
  if (preferred) return preferred === "candidate" ? "wins" : "losses";
  return pair.judged?.choice === "equal" ? "ties" : "unjudged";
}

export function viewOf({ head, hasInputs, ...state }: State): BlindTest {
  const { id, createdAt, baseline, candidate, judgedBy, margin, look, inputs } = head;
  const pairs = state.pairs.map(({ body }) => body);
  const lastJudged = pairs.findLastIndex(({ judged }) => judged);
  const unread = pairs.findIndex((pair, at) => at > lastJudged && isWaiting(pair));
  const read = unread < 0 ? pairs : pairs.slice(0, unread);
  const alpha = alphaForLook(look);
  const { isSettled, ...standing } = standingOf(
    read.map((pair) => resultOf(head, pair)),
    { alpha, margin },
  );
  const lengths = pairs.flatMap(({ answers }) =>
    answers ? Math.min(answers.baseline.text.length, answers.candidate.text.length) : [],
  );
  const test = {
    ...{ id, createdAt, baseline, candidate, judgedBy, margin, look, inputs },
    ...standing,
    state: isSettled || !(hasInputs || pairs.some(isWaiting)) ? ("ended" as const) : ("open" as const),
    confidence: 1 - 2 * alpha,
    judgments: pairs.filter(({ judged }) => judged).length,
    isPreference: lengths.length > 0.8 * pairs.length && mean(lengths) > 60,
  };
  return { ...test, sentence: sentenceOf(test, pairs.slice(standing.rows).filter(({ judged }) => judged).length) };
}

function sentenceOf(test: Omit<BlindTest, "sentence">, late: number): string {
  const { verdict, lift, interval, confidence, rows, margin, noWorse, judgedBy, unjudged } = test;
  if (rows === 0) return "Nothing has been judged yet.";
  const claim = verdict === "not-proven" ? "not proven better or worse" : verdict;
  const range = `${plainPercent(confidence)} interval ${points(interval[0])} to ${points(interval[1])}`;
  const sentences = [
    `The candidate is ${claim}: ${points(lift)} points over ${counted(rows - unjudged, "input")} (${range}).`,
    margin > 0 &&
      `It is ${noWorse ? "" : "not "}proven no worse, within a margin of ${Number((margin * 100).toFixed(4))} points.`,
    test.isPreference &&
      "The answers nearly always differ, so this is a blind preference test: it shows which are liked more, and not that they are right.",
    unjudged > 0 && `The interval allows for the worst on ${counted(unjudged, "more input")} with no judgment.`,
    late > 0 && `The verdict came before ${late} of the judgments.`,
    test.state === "ended" && verdict === "not-proven" && !noWorse && "No input is left.",
    judgedBy && `The verdict rests on the choices of ${judgedBy}, which people may not share.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
