// A simulated program of three steps, of which only the second is at fault, beside DSPy's GEPA. Usage: program.ts [seeds]
import { definePrompt, type Model } from "@x/core";
import { createRowRunner, rowsOf, type Scorer, type Task, tableOf } from "@x/evaluator";
import { optimize } from "@x/optimizer";
import { mean } from "@x/stats";
import { runCell } from "./cell.js";
import { startEndpoint } from "./endpoint.js";
import { grade } from "./grade.js";
import { openDspy } from "./methods/dspy.js";
import type { Found, Job, Method } from "./methods/method.js";
import { requestReader } from "./simulator/read-request.js";
import { simulatedEmbedder, simulatedModel } from "./simulator/simulator.js";
import { simulatedTask, type World, worlds } from "./simulator/worlds.js";
import type { Labelled } from "./task.js";

/** The first and the last step only hand their input on, however they are worded. */
const copying = { before: "Hand the text on to the next step.", after: "Hand the result on to the reader." };

function programModel(world: World, seed: number, rewrites: { all: number; atFault: number }): Model {
  const [inner, read] = [simulatedModel(world, seed), requestReader(world)];
  return {
    id: inner.id,
    async generate(request) {
      const text = request.messages.map(({ content }) => content).join("\n");
      const own = Object.values(copying).find((instruction) => text.includes(instruction));
      const isRewrite = request.settings?.temperature !== 0;
      if (isRewrite) Object.assign(rewrites, { all: rewrites.all + 1, atFault: rewrites.atFault + Number(!own) });
      if (!own) return inner.generate(request);
      const last = request.messages.slice(-1);
      const copied = read(last).rows.at(-1)?.message ?? world.labels.find((label) => last[0]?.content.includes(label));
      return {
        text: isRewrite ? `${own} Take care ${rewrites.all}.` : (copied ?? ""),
        usage: { inputTokens: 0, outputTokens: 0 },
      };
    },
  };
}

async function runOurs(job: Job): Promise<Found> {
  const { task: model, writer: rewriter } = job.models();
  const step = (system: string) => definePrompt({ system, template: "{{message}}" });
  const task: Task = async ({ input, run }) => {
    let message = input.message;
    for (const name of ["before", "label", "after"]) message = (await run(name, { message })).text;
    return String(message);
  };
  const rows = (labelled: readonly Partial<Labelled>[]) =>
    rowsOf(tableOf(labelled.map(({ message, label }) => ({ message, expected: label }))), {
      variables: ["message"],
      answersOptional: true,
    });
  const scorer: Scorer = ({ output, expected }) => grade(job, output, expected);
  const running = { model, task, scorer, name: "before", concurrency: 1 };
  const { prompt, beside } = await optimize(step(copying.before), {
    ...running,
    beside: { label: step(job.instruction), after: step(copying.after) },
    rewriter,
    train: rows(job.train),
    validation: rows(job.validation),
    budget: { calls: job.budget },
    seed: job.seed,
  });
  const answer = createRowRunner(prompt, { ...running, beside });
  return {
    instruction: "",
    examples: 0,
    answer: async (messages) => ({
      replies: (await answer(rows(messages.map((message) => ({ message }))))).map(({ output = "" }) => output),
      unparsed: 0,
    }),
  };
}

const [dspy, endpoint] = [openDspy("xml"), await startEndpoint()];
const methods: Method[] = [
  { name: "auto", side: "ours", kind: "search", run: runOurs },
  { name: "dspy-gepa", side: "peer", kind: "search", run: (job) => dspy.run(job, { optimizer: "gepa", copying }) },
];
console.log("| Method | Budget | Holdout % | Calls | Rewrites of the step at fault, % |\n|---|---|---|---|---|");
for (const method of methods) {
  for (const budget of [300, 600, 1200]) {
    const [scores, calls, rewrites] = [[] as number[], [] as number[], { all: 0, atFault: 0 }];
    for (let seed = 0; seed < Number(process.argv[2] ?? 3); seed++) {
      for (const world of worlds) {
        const upstream = {
          model: programModel(world, seed, rewrites),
          embedder: simulatedEmbedder(),
          maxTokens: { task: 256, writer: 2048 },
        };
        const cell = await runCell(method, {
          endpoint,
          upstream,
          task: simulatedTask(world, seed),
          seed,
          budget,
          concurrency: 1,
        });
        if ("failure" in cell) throw new Error(`${method.name}: ${cell.failure}`);
        scores.push(mean(cell.holdout.scores));
        calls.push(cell.search.calls);
      }
    }
    const figures = [
      (100 * mean(scores)).toFixed(1),
      Math.round(mean(calls)),
      Math.round((100 * rewrites.atFault) / rewrites.all),
    ];
    console.log(`| ${[method.name, budget, ...figures].join(" | ")} |`);
  }
}
dspy.close();
await endpoint.close();
