// Whether trying again and again on one holdout buys a false "better". Usage: looks.ts [trials]
import { createWhetstone } from "@x/integration";
import { guessingModel, labelledRows, simulatedPrompt } from "../testing/simulated.js";

const trials = Number(process.argv[2] ?? 500);
const runs = 20;

for (const addsRows of [false, true]) {
  let [fooled, looks] = [0, 0];
  for (let trial = 0; trial < trials; trial++) {
    const whetstone = await createWhetstone({ model: guessingModel(trial + (addsRows ? trials : 0)), db: ":memory:" });
    const verdicts = [];
    for (let seed = 0; seed < runs; seed++) {
      const holdout = labelledRows(50 + (addsRows ? seed : 0), 1000);
      const budget = { calls: 2 * holdout.length + 36 };
      const options = { name: "colour", data: labelledRows(40), holdout, budget, seed, optimizer: "few-shot" };
      const result = await whetstone.improve(simulatedPrompt, options);
      verdicts.push(result.verdict);
      if (result.look) looks++;
    }
    if (verdicts.includes("better")) fooled++;
    await whetstone.close();
  }
  const title = `Simulated model that guesses, ${runs} runs a trial${addsRows ? ", a holdout row added after each" : ""}`;
  console.log(`${title}: any better in ${fooled} of ${trials} trials; ${(looks / trials).toFixed(1)} looks a trial`);
}
