// Racing beside scoring every candidate on every row, on simulated candidates. Usage: racing.ts [seeds]
import { seededRandom } from "@x/core";
import { race } from "../../packages/optimizer/src/race.js";

const seeds = Number(process.argv[2] ?? 1000);
const [candidates, rows, share] = [16, 200, 0.4];

async function report(title: string, low: number, high: number): Promise<void> {
  const total = { raced: 0, exhaustive: 0, best: 0, calls: 0, mostCalls: 0, within: 0 };
  for (let seed = 0; seed < seeds; seed++) {
    const random = seededRandom(`${title}:${seed}`);
    const field = Array.from({ length: candidates }, () => {
      const truth = low + (high - low) * random();
      // Rows are independent between candidates: the hardest case, since pairing then removes no noise.
      const scores = Array.from({ length: rows }, () => Number(random() < truth));
      return { truth, scores, sum: scores.reduce((a, b) => a + b), used: 0 };
    });
    const exhaustive = field.reduce((a, b) => (b.sum > a.sum ? b : a));
    const raced = await race(field, {
      rows,
      calls: share * candidates * rows,
      async score(candidate, upTo) {
        candidate.used = Math.max(candidate.used, upTo);
        return candidate.scores.slice(0, upTo);
      },
    });
    const calls = field.reduce((sum, candidate) => sum + candidate.used, 0) / (candidates * rows);
    total.raced += raced.truth;
    total.exhaustive += exhaustive.truth;
    total.best += Math.max(...field.map((candidate) => candidate.truth));
    total.calls += calls;
    total.mostCalls = Math.max(total.mostCalls, calls);
    total.within += Number(raced.truth >= exhaustive.truth - 0.01);
  }
  const mean = (sum: number) => `${((100 * sum) / seeds).toFixed(2)}%`;
  console.log(
    `${title}: mean true score ${mean(total.raced)} raced, ${mean(total.exhaustive)} exhaustive, ${mean(total.best)} best;`,
    `within a point in ${mean(total.within)} of seeds; calls ${mean(total.calls)}, at most ${mean(total.mostCalls * seeds)}`,
  );
}

await report("Simulated, true scores 55-75%", 0.55, 0.75);
await report("Simulated near ties, 63-67%", 0.63, 0.67);
