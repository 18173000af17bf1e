// Blind tests replayed on recorded answers of real models, with the published answers in a person's place.
// Usage: judging.ts DATA_FOLDER
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { definePrompt, percent, points, scriptedModel, seededRandom, shuffled } from "@x/core";
import { readTable, rowsOf, scorerNamed, tableOf } from "@x/evaluator";
import { answererOf, type Result, standingOf } from "@x/judging";
import { mcnemar, sum } from "@x/stats";

interface Recorded {
  readonly name: string;
  readonly scorer: string;
  readonly rows: readonly { baseline: string; candidate: string; expected: string }[];
}

const folder = process.argv[2] ?? "";
const orders = 201;
const read = (...path: string[]) => readFileSync(join(folder, ...path), "utf8");
const lines = (...path: string[]) =>
  read(...path)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

async function routellm(): Promise<Recorded> {
  const answers = new Map(lines("gsm8k", "test.jsonl").map(({ question, answer }) => [question.trim(), answer]));
  const { records, columns } = await readTable(join(folder, "routellm", "gsm8k_responses.csv"));
  const of = (model: string) => columns.find((column) => column.includes(model) && column.endsWith("_response")) ?? "";
  const rows = records.map(({ values }) => ({
    baseline: String(values[of("Mixtral")]),
    candidate: String(values[of("gpt-4")]),
    expected: answers.get(String(values.prompt).trim()),
  }));
  return { name: "Mixtral, GPT-4", scorer: "number", rows };
}

function gsm8k(): Recorded[] {
  const solutions = lines("gsm8k", "example_model_solutions.jsonl");
  const models = ["6b_finetuning", "175b_finetuning", "6b_verification", "175b_verification"];
  return models.flatMap((first, at) =>
    models.slice(at + 1).map((second) => ({
      name: `${first}, ${second}`.replaceAll("_", " "),
      scorer: "number",
      rows: solutions.map((each) => ({
        baseline: each[first].solution,
        candidate: each[second].solution,
        expected: each.ground_truth,
      })),
    })),
  );
}

function bbh(): Recorded[] {
  function outputs(kind: string, task: string): { prediction: string; target: string }[] {
    const path = ["bbh", "code-davinci-002-outputs", `code-davinci-002-${kind}`];
    const file = readdirSync(join(folder, ...path)).find((name) => name.startsWith(task) && name.endsWith(".json"));
    return JSON.parse(read(...path, file ?? "")).outputs;
  }
  return readdirSync(join(folder, "bbh", "bbh")).map((file) => {
    const task = file.replace(".json", "");
    const reasoned = outputs("cot", task);
    return {
      name: `${task.replaceAll("_", " ")}: direct, reasoned`,
      scorer: String.raw`match:"(?:^\s*|the answer is )(?!.*the answer is )(.+?)\.?\s*$" | exact`,
      rows: outputs("direct", task).map(({ prediction, target }, at) => ({
        baseline: prediction,
        candidate: reasoned[at]?.prediction ?? "",
        expected: target,
      })),
    };
  });
}

async function resultsOf({ rows, scorer: spec }: Recorded): Promise<{ gain: number; result: Result }[]> {
  const scorer = await scorerNamed(spec);
  const sideOf = (side: "baseline" | "candidate") =>
    [
      definePrompt("{{at}}"),
      { model: scriptedModel(({ messages }) => rows[Number(messages[0]?.content)]?.[side] ?? "") },
    ] as const;
  const inputs = rowsOf(tableOf(rows.map((_, at) => ({ at }))), { variables: ["at"], answersOptional: true });
  const pairs = await answererOf(sideOf("baseline"), sideOf("candidate"), scorer).answer(inputs);
  return Promise.all(
    rows.map(async ({ baseline, candidate, expected }, at) => {
      const scoreOf = async (output: string) => (await scorer({ output, expected, input: {}, columns: {} })).score;
      const gain = (await scoreOf(candidate)) - (await scoreOf(baseline));
      return { gain, result: !pairs[at]?.answers ? "same" : gain > 0 ? "wins" : gain < 0 ? "losses" : "ties" };
    }),
  );
}

/** What `compare` says of right-or-wrong scores. */
function verdictOn(rows: readonly { gain: number }[]): string {
  const [fixed, broken] = [rows.filter(({ gain }) => gain > 0).length, rows.filter(({ gain }) => gain < 0).length];
  const test = mcnemar({ fixed, broken });
  return !test.defined || test.pValue >= 0.05 ? "not-proven" : fixed > broken ? "better" : "worse";
}

console.log(
  "| Baseline, candidate | Lift | Verdict | Judgments | Labelled rows | Same verdict | Opposite |\n|---|---|---|---|---|---|---|",
);
const totals = { judgments: 0, labelled: 0, even: 0 };
for (const recorded of [await routellm(), ...gsm8k(), ...bbh()]) {
  const all = await resultsOf(recorded);
  const verdict = verdictOn(all);
  const drawn = Array.from({ length: orders }, (_, seed) => shuffled(all, seededRandom(seed)));
  const tests = drawn.map((rows) =>
    standingOf(
      rows.map(({ result }) => result),
      { alpha: 0.025, margin: 0 },
    ),
  );
  const judgments = tests.map(({ rows, same }) => rows - same).sort((a, b) => a - b)[orders >> 1] as number;
  /** The fewest rows with which this share of the orders gives the verdict. */
  function rowsFor(power: number): number {
    let size = verdict === "not-proven" ? all.length : 5;
    while (drawn.filter((rows) => verdictOn(rows.slice(0, size)) === verdict).length < power * orders)
      size = Math.min(all.length, Math.ceil(1.03 * size));
    return size;
  }
  const labelled = rowsFor(0.8);
  totals.even += rowsFor(0.5);
  totals.judgments += judgments;
  totals.labelled += labelled;
  const agreed = tests.filter((test) => test.verdict === verdict).length;
  const lift = sum(all.map(({ gain }) => gain)) / all.length;
  const opposite = tests.filter((test) => test.verdict === (lift > 0 ? "worse" : "better")).length;
  const cells = [
    recorded.name,
    points(lift),
    `\`${verdict}\``,
    judgments,
    labelled,
    percent(agreed / orders),
    percent(opposite / orders),
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
console.log(
  `\nIn all: ${totals.judgments} judgments for ${totals.labelled} labelled rows, ${percent(totals.judgments / totals.labelled)}. An even chance of the verdict takes ${totals.even} rows.`,
);
