// How often a blind test is wrong, and how many judgments it takes, with simulated reviewers. Usage: judging.ts [seeds]
import { percent, type Random, seededRandom } from "@x/core";
import { type Result, standingOf } from "@x/judging";

const seeds = Number(process.argv[2] ?? 2000);
const inputs = 2000;

/** Says what a reviewer makes of a pair whose true result is given. */
type Reviewer = (truth: Result, random: Random) => Result;

const either = (random: Random): Result => (random() < 0.5 ? "wins" : "losses");
const reviewers = {
  careful: (truth) => truth,
  // The sides are drawn at random, so the left one is the candidate's half the time.
  "takes the left side three times in ten": (truth, random) => (random() < 0.3 ? either(random) : truth),
  "errs one time in ten": (truth, random) =>
    random() >= 0.1 ? truth : truth === "ties" ? either(random) : truth === "wins" ? "losses" : "wins",
  // The worst case: the long answers are the candidate's mistakes.
  "skips long answers, which are half of the candidate's losses": (truth, random) =>
    truth === "losses" && random() < 0.5 ? "unjudged" : truth,
  "skips one pair in ten": (truth, random) => (random() < 0.1 ? "unjudged" : truth),
} satisfies Record<string, Reviewer>;

console.log(
  "| Fixed, broken, tied | Reviewer | `better` | Median judgments | Interval holds the lift |\n|---|---|---|---|---|",
);
for (const [fixed, broken, tied] of [
  [0.1, 0.1, 0.05],
  [0.15, 0.05, 0.05],
] as const) {
  for (const [name, review] of Object.entries(reviewers)) {
    const runs = Array.from({ length: seeds }, (_, seed) => {
      const random = seededRandom(`${name} ${fixed} ${seed}`);
      function* results(): Generator<Result> {
        for (let at = 0; at < inputs; at++) {
          const draw = random();
          if (draw >= fixed + broken + tied) yield "same";
          else yield review(draw < fixed ? "wins" : draw < fixed + broken ? "losses" : "ties", random);
        }
      }
      return standingOf(results(), { alpha: 0.025, margin: 0 });
    });
    const shareOf = (holds: (run: (typeof runs)[number]) => boolean) => percent(runs.filter(holds).length / seeds);
    const cells = [
      [fixed, broken, tied].map((share) => `${100 * share}%`).join(", "),
      name,
      shareOf(({ verdict }) => verdict === "better"),
      runs.map(({ rows, same }) => rows - same).sort((a, b) => a - b)[seeds >> 1],
      shareOf(({ interval: [low, high] }) => low <= fixed - broken && fixed - broken <= high),
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
}
