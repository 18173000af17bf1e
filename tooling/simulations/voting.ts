// Early stopping against the full vote, on a simulated model that is right with a fixed chance and else gives one of
// three wrong answers. Run: npm run script -- tooling/simulations/voting.ts
import { scriptedModel, seededRandom } from "@x/core";
import { runStrategy } from "@x/strategies";

const votes = 2000;
const random = seededRandom(0);
console.log("| Samples | Right per sample | Same answer | Mean calls | Calls saved |\n| --- | --- | --- | --- | --- |");
for (const samples of [5, 15]) {
  for (const accuracy of [0.4, 0.7, 0.9]) {
    let [same, calls] = [0, 0];
    for (let round = 0; round < votes; round++) {
      const answers = Array.from({ length: samples }, () => (random() < accuracy ? 0 : 1 + Math.floor(3 * random())));
      const model = scriptedModel(({ sample = 0 }) => `Final answer: ${answers[sample]}`, "simulated-voter");
      const options = { strategy: "self_consistent", question: "Which?", model, samples } as const;
      const early = await runStrategy(options);
      same += Number(early.answer === (await runStrategy({ ...options, stopEarly: false })).answer);
      calls += early.calls.length;
    }
    const saved = Math.round(100 * (1 - calls / votes / samples));
    console.log(`| ${samples} | ${accuracy} | ${same} of ${votes} | ${(calls / votes).toFixed(2)} | ${saved}% |`);
    if (same < votes) process.exitCode = 1;
  }
}
