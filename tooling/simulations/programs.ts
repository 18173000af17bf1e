// How often a program of three steps is called "better" where no prompt truly is. Usage: programs.ts [runs]
import { hashOf, type Model, seededRandom } from "@x/core";
import type { Task } from "@x/evaluator";
import { improve, memoryLedger } from "@x/improve";
import { labelledRows, labelOf, rowAskedAbout } from "../testing/simulated.js";

const runs = Number(process.argv[2] ?? 1000);
const names = ["first", "second", "third"];
const prompts = Object.fromEntries(names.map((name) => [name, { system: `The ${name} step.`, template: "{{text}}" }]));

/** Each step loses its row one time in five, drawn afresh for every wording. */
const simulated = (seed: number): Model => ({
  id: `simulated:steps-${seed}`,
  async generate(request) {
    if (request.wholeReply) return { text: `A step, way ${hashOf([seed, request]).slice(0, 6)}.` };
    const isRight = seededRandom(JSON.stringify([seed, request.messages]))() < 0.8;
    return { text: isRight ? (request.messages.at(-1)?.content ?? "") : "lost" };
  },
});

const task: Task = async ({ input, run }) => {
  let text = String(input.text);
  for (const name of names) text = (await run(name, { text })).text;
  const row = rowAskedAbout({ messages: [{ role: "user", content: text }] });
  return row === undefined ? "unsure" : labelOf(row);
};

const options = { data: labelledRows(60), holdout: labelledRows(60, 60), task, budget: { calls: 620 } };
let [better, proofs] = [0, 0];
for (let seed = 0; seed < runs; seed++) {
  const { verdict, look } = await improve(
    { prompts, model: simulated(seed) },
    { ...options, ledger: memoryLedger(), seed },
  );
  better += Number(verdict === "better");
  proofs += Number(look !== undefined);
}
console.log(
  `Simulated program with no true gain: better in ${better} of ${runs} runs; ${proofs} had a candidate to prove`,
);
