// How often a ranking of equal cells, or a verdict on repeated rows, claims a difference that is not there, and how
// often the interval of macro F1 misses. The models are simulated. Usage: grid.ts [runs]
import { definePrompt, type Model, seededRandom } from "@x/core";
import { compareEvaluations, evaluate, rankCells, rowsOf, summarize, tableOf } from "@x/evaluator";

const runs = Number(process.argv[2] ?? 1000);
const rowsFor = (expected: readonly string[]) =>
  rowsOf(tableOf(expected.map((each, n) => ({ n, expected: each }))), { variables: ["n"] });
const rows = rowsFor(Array.from({ length: 100 }, (_, n) => `answer ${n}`));

async function report(name: string, isHit: (random: () => number) => boolean | Promise<boolean>): Promise<void> {
  let hits = 0;
  for (let seed = 0; seed < runs; seed++) hits += Number(await isHit(seededRandom(`${name} ${seed}`)));
  console.log(`${name}: ${hits} of ${runs}`);
}

function ranked(scores: readonly (() => number)[]) {
  const cells = scores.map((score, at) => ({
    prompt: String(at),
    model: "simulated",
    ...summarize(
      rows.map((row) => ({ row, score: score() })),
      {},
    ),
  }));
  return rankCells(cells).cells;
}

await report("nine equal cells, right or wrong: any beats another", (random) =>
  ranked(Array(9).fill(() => Number(random() < 0.6))).some(({ beats }) => beats.length > 0),
);
await report("nine equal cells, graded scores: any beats another", (random) =>
  ranked(Array(9).fill(random)).some(({ beats }) => beats.length > 0),
);
await report("one cell at 90% among eight at 60%: it beats some", (random) =>
  ranked([0.9, ...Array(8).fill(0.6)].map((rate) => () => Number(random() < rate)))
    .slice(0, 1)
    .some(({ beats }) => beats.length > 0),
);

/** Each prompt has rows of its own that it finds easy or hard, so that its repeats of a row mostly agree. */
function repeated(random: () => number) {
  const ease = rows.map(() => (random() < 0.6 ? 0.9 : 0.1));
  const model: Model = {
    id: "simulated:repeats",
    generate: async ({ messages }) => ({
      text: random() < (ease[Number(messages[0]?.content)] ?? 0) ? `answer ${messages[0]?.content}` : "no",
    }),
  };
  return evaluate(definePrompt("{{n}}"), { rows, model, repeat: 5 });
}
await report(
  "equal prompts, five repeats: better",
  async (random) => compareEvaluations(await repeated(random), await repeated(random)).verdict === "better",
);

for (const [labels, count] of [
  [3, 60],
  [10, 100],
  [10, 500],
] as const) {
  // Every label is as common, and 30% of answers are another label, so the true macro F1 is 70%.
  await report(`macro F1 of ${labels} labels on ${count} rows: the interval misses`, (random) => {
    const wanted = Array.from({ length: count }, () => Math.floor(random() * labels));
    const results = rowsFor(wanted.map((label) => `label ${label}`)).map((row, at) => {
      const shift = random() < 0.7 ? 0 : 1 + Math.floor(random() * (labels - 1));
      return { row, score: Number(shift === 0), output: `label ${((wanted[at] ?? 0) + shift) % labels}` };
    });
    const [lower = 1, upper = 0] = summarize(results, {}).labels?.["macro-f1"].interval ?? [];
    return lower > 0.7 || upper < 0.7;
  });
}
