import { describePlace, limits, percent, plainPercent, points } from "@x/core";
import type { Interval } from "@x/stats";
import { type LabelScores, labelMeasures } from "../summary/label-scores.js";
import { inputText } from "./excerpt.js";
import type { Result } from "./gates.js";
import type { SummaryTable } from "./table.js";

const mostFurther = 20;

export const range = (interval: Interval, format = percent) => interval.map(format).join(" to ");

/** Every named score with its interval. Absent where there is only the one that decides. */
export function scoresTable(result: Result): SummaryTable | undefined {
  const names = Object.keys(result.scores);
  if (names.length === 1) return undefined;
  const weakness = (name: string) =>
    ("verdict" in result ? result.scores[name]?.lift : result.scores[name]?.score) ?? 0;
  const isMain = (name: string) => result.scorers.includes(name) || name === result.primary;
  const further = names.filter((name) => !isMain(name)).sort((a, b) => weakness(a) - weakness(b));
  const shown = [...names.filter(isMain), ...further.slice(0, mostFurther)];
  const figuresOf = (name: string): string[] => {
    if (!("verdict" in result)) {
      const { rows = 0, score = 0, interval = [0, 1] } = result.scores[name] ?? {};
      return [String(rows), percent(score), range(interval)];
    }
    const { rows = 0, baseline = 0, candidate = 0, lift = 0, interval = [-1, 1] } = result.scores[name] ?? {};
    return [String(rows), percent(baseline), percent(candidate), points(lift), range(interval, points)];
  };
  const figures =
    "verdict" in result
      ? ["baseline", "candidate", "lift", `${plainPercent(result.confidence)} interval`]
      : ["score", "95% interval"];
  const [weakest] = further;
  const isWeak = weakest !== undefined && weakness(weakest) < ("verdict" in result ? 0 : 1);
  const notes = [
    further.length > mostFurther && `These are the weakest ${mostFurther} of ${further.length} further scores.`,
    names.length >= limits.namedScores && `Only the ${limits.namedScores} scores that most rows have are kept.`,
  ];
  return {
    header: ["name", "rows", ...figures, ""],
    rows: shown.map((name) => [
      { text: name },
      ...figuresOf(name),
      name === result.primary ? "decides" : isWeak && name === weakest ? "weakest" : "",
    ]),
    note: notes.filter(Boolean).join(" ") || undefined,
  };
}

/** Precision, recall and macro F1. Absent unless the answers are labels. */
export function labelsTable({ labels }: Result): SummaryTable | undefined {
  if (!labels) return undefined;
  const sides: [string, LabelScores][] = "baseline" in labels ? Object.entries(labels) : [["score", labels]];
  return {
    header: ["over the labels", ...sides.flatMap(([side]) => [side, "95% interval"])],
    rows: labelMeasures.map((measure) => [
      measure,
      ...sides.flatMap(([, { [measure]: figure }]) => [percent(figure.score), range(figure.interval)]),
    ]),
  };
}

const mostUnsteady = 10;

/** The repeated rows that got a full score only some of the times. */
export function repeatsTable(result: Result): SummaryTable | undefined {
  const results = "pairs" in result ? result.pairs.map((pair) => pair.candidate) : result.results;
  const times = results[0]?.repeats?.length;
  if (!times) return undefined;
  const unsteady = results
    .filter(({ passRate = 0 }) => passRate > 0 && passRate < 1)
    .sort((a, b) => Number(a.passRate) - Number(b.passRate));
  return {
    header: ["row", "input", "passed"],
    rows: unsteady
      .slice(0, mostUnsteady)
      .map(({ row, passRate = 0 }) => [
        { text: describePlace(row.place) },
        { text: inputText(row) },
        `${Math.round(passRate * times)} of ${times}`,
      ]),
    note: `Each row was answered ${times} times, and counts once. ${unsteady.length} of the ${"pairs" in result ? "candidate's " : ""}${results.length} rows passed only some of the times.`,
  };
}
