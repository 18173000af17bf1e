// How often a candidate that is truly no better is called "better" when it alone fails on some rows, on simulated
// models. It fails on rows that the baseline gets right and mends as many others, so leaving its failures out would
// show a gain. Usage: failures.ts [runs]
import {
  definePrompt,
  type Model,
  type ModelResponse,
  type PromptFailure,
  seededRandom,
  WhetstoneError,
} from "@x/core";
import { compareEvaluations, evaluate, rowsOf, type Scorer, type Task, tableOf } from "@x/evaluator";

const runs = Number(process.argv[2] ?? 1000);
const records = Array.from({ length: 500 }, (_, n) => ({ n, expected: "true" }));
const rows = rowsOf(tableOf(records), { variables: ["n"] });
const prompt = definePrompt({ template: "{{n}}", outputSchema: { type: "boolean" } });

const throwing = (promptFailure?: PromptFailure) => {
  const error = new WhetstoneError("MODEL_FAILED", "The simulated call failed.", { promptFailure });
  return (): never => {
    throw error;
  };
};
const causes: Record<string, () => ModelResponse> = {
  "too-long": throwing("too-long"),
  "cut-off": () => ({ text: "", finishReason: "length" }),
  filtered: () => ({ text: "", finishReason: "content-filter" }),
  refused: () => ({ text: "I cannot help with that.", finishReason: "refusal" }),
  rejected: throwing("rejected"),
  "invalid-output": () => ({ text: "maybe" }),
  provider: throwing(),
  scorer: () => ({ text: "false " }),
  task: () => ({ text: "maybe" }),
};
const scorer: Scorer = ({ output, expected }) => {
  if (output.endsWith(" ")) throw new Error("The simulated scorer failed.");
  return { score: Number(output === expected) };
};
const parsing: Task = async ({ model, render }) => String(JSON.parse((await model.generate(await render())).text));

function simulated(answer: (row: number) => ModelResponse): Model {
  return { id: "simulated:failures", generate: async ({ messages }) => answer(Number(messages[0]?.content)) };
}

for (const [cause, fail] of Object.entries(causes)) {
  let [better, ifLeftOut] = [0, 0];
  for (let seed = 0; seed < runs; seed++) {
    const share = (1 + (seed % 10)) / 100;
    const random = seededRandom(`${cause}:${seed}`);
    const draws = rows.map(() => random());
    const draw = (row: number) => draws[row] ?? 0;
    const options = { rows, scorer, task: cause === "task" ? parsing : undefined };
    const baseline = simulated((row) => ({ text: String(draw(row) < 0.8) }));
    const candidate = simulated((row) => (draw(row) < share ? fail() : { text: String(draw(row) < 0.8 + share) }));
    const before = await evaluate(prompt, { ...options, model: baseline });
    const after = await evaluate(prompt, { ...options, model: candidate });
    if (compareEvaluations(before, after).verdict === "better") better++;
    const kept = ({ results }: typeof before) => ({ results: results.filter((_, row) => draw(row) >= share) });
    if (compareEvaluations(kept(before), kept(after)).verdict === "better") ifLeftOut++;
  }
  console.log(`${cause}: better in ${better} of ${runs} runs; with the failed rows left out, in ${ifLeftOut}`);
}
