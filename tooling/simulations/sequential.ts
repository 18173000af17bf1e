// The error rate, power and length of the sequential proof, beside the full one. The model is simulated, and the
// holdout has 400 rows. Usage: sequential.ts [runs]
import { definePrompt, type Model, seededRandom } from "@x/core";
import { rowsOf, tableOf } from "@x/evaluator";
import { memoryLedger } from "../../packages/improve/src/looks.js";
import { prove } from "../../packages/improve/src/prove.js";
import { createRun } from "../../packages/improve/src/run.js";

const runs = Number(process.argv[2] ?? 1000);
const holdout = rowsOf(tableOf(Array.from({ length: 400 }, (_, n) => ({ n, expected: `answer ${n}` }))), {
  variables: ["n"],
});
const [baseline, candidate] = [definePrompt("old {{n}}"), definePrompt("new {{n}}")];

for (const [fixed, broken] of [
  [0.25, 0.25],
  [0.05, 0.05],
  [0.1, 0.05],
  [0.13, 0.06],
  [0.2, 0.05],
  [0.72, 0.02],
] as const) {
  const better = { full: 0, sequential: 0 };
  const lengths: number[] = [];
  let misses = 0;
  for (let seed = 0; seed < runs; seed++) {
    const random = seededRandom(`${fixed} ${seed}`);
    const draws = holdout.map(() => random());
    const model: Model = {
      id: "simulated:sequential",
      async generate({ messages }) {
        const [side, n] = messages[0]?.content.split(" ") ?? [];
        const draw = draws[Number(n)] ?? 0;
        return {
          text: (draw < fixed + broken ? draw < fixed === (side === "new") : draw < 0.8) ? `answer ${n}` : "no",
        };
      },
    };
    for (const proof of ["full", "sequential"] as const) {
      // The layers of cache and retries would only make it slow.
      const run = { ...createRun({ model }), running: () => ({ model }) };
      const { verdict, rows, interval } = await prove(memoryLedger(), run, {
        baseline: { prompt: baseline },
        candidate: { prompt: candidate },
        holdout,
        proof,
        unrepresented: 0,
      });
      better[proof] += Number(verdict === "better");
      if (proof === "full") continue;
      lengths.push(rows);
      misses += Number(interval[0] > fixed - broken || interval[1] < fixed - broken);
    }
  }
  const median = lengths.sort((a, b) => a - b)[Math.floor(runs / 2)];
  console.log(
    `${fixed} fixed, ${broken} broken: better in ${better.sequential} of ${runs} (full: ${better.full}), median ${median} rows, the interval missed ${misses} times`,
  );
}
