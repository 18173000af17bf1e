// How often `improve` says "better", on simulated models whose truth is known. Usage: verdicts.ts [runs]
import type { Model } from "@x/core";
import { createWhetstone, type ImproveOptions } from "@x/integration";
import { guessingModel, improvableModel, labelledRows, simulatedPrompt } from "../testing/simulated.js";

const runs = Number(process.argv[2] ?? 1000);

async function report(title: string, modelFor: (seed: number) => Model, options: ImproveOptions): Promise<void> {
  let [better, proofs] = [0, 0];
  for (let seed = 0; seed < runs; seed++) {
    const whetstone = await createWhetstone({ model: modelFor(seed), db: ":memory:" });
    const result = await whetstone.improve(simulatedPrompt, { ...options, name: "colour", seed });
    if (result.verdict === "better") better++;
    if (result.look) proofs++;
    await whetstone.close();
  }
  console.log(`${title}: better in ${better} of ${runs} runs; ${proofs} had a candidate to prove`);
}

const options = { data: labelledRows(300), holdout: labelledRows(200, 300), budget: { calls: 700 } };
await report("Simulated model that guesses", guessingModel, options);
await report("Simulated model on which a change fixes 20% of rows and breaks 5%", improvableModel, options);
