// How many rows of honest data are taken for near copies, how many planted copies are found, and how long it takes.
// Usage: copies.ts DATA_FOLDER
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@x/core";
import { familyOf, linkCopies, readTable, rowsOf, splitRows, tableOf } from "@x/evaluator";
import { copyKinds } from "../testing/copies.js";

type Item = { text: string; question?: string; expected?: string };
const path = (file: string) => join(process.argv[2] ?? ".", file);
const json = (file: string) => JSON.parse(readFileSync(path(file), "utf8"));
const rowsFrom = (items: Item[]) =>
  rowsOf(tableOf(items), { variables: ["text", "question"], optional: ["question"], answersOptional: true });
const copiesIn = (items: Item[]) => linkCopies(rowsFrom(items)).filter((row) => row.original).length;

async function table(file: string, text: string, expected: string): Promise<Item[]> {
  const { records } = await readTable(file);
  return records.map(({ values }) => ({ text: String(values[text]), expected: String(values[expected]) }));
}

const sets: Record<string, Item[]> = {
  tickets: await table("apps/cli/example/tickets.csv", "text", "expected"),
  "banking77 train": await table(path("banking77/train.csv"), "text", "category"),
  "banking77 test": await table(path("banking77/test.csv"), "text", "category"),
  gsm8k: await table(path("gsm8k/test.jsonl"), "question", "answer"),
  snips: ["RateBook", "GetWeather"].flatMap((intent) =>
    json(`snips/train_${intent}.json`)[intent].map(({ data }: { data: Item[] }) => ({
      text: data.map(({ text }) => text).join(""),
      expected: intent,
    })),
  ),
};
const tasks = "boolean_expressions date_understanding navigate object_counting sports_understanding word_sorting";
for (const task of tasks.split(" ")) {
  const { examples }: { examples: { input: string; target: string }[] } = json(`bbh/bbh/${task}.json`);
  sets[task] = examples.map(({ input, target }) => ({ text: input, expected: target }));
}
for (const language of ["en", "ar"]) {
  type Paragraph = { context: string; qas: { question: string; answers: Item[] }[] };
  const { data }: { data: { paragraphs: Paragraph[] }[] } = json(`xquad/xquad.${language}.json`);
  const items = data
    .flatMap(({ paragraphs }) => paragraphs)
    .flatMap(({ context, qas }) =>
      qas.map(({ question, answers }) => ({ text: context, question, expected: answers[0]?.text })),
    );
  sets[`xquad ${language}`] = items;
  sets[`xquad ${language}, in one column`] = items.map(({ text, question, expected }) => ({
    text: `${text}\n${question}`,
    expected,
  }));
}

for (const [name, items] of Object.entries(sets)) {
  const unanswered = copiesIn(items.map(({ expected: _, ...input }) => input));
  const { holdout, leftOut } = splitRows(rowsFrom(items));
  const split = `holdout ${holdout.length}, left out ${leftOut.length}`;
  console.log(`${name}: ${copiesIn(items)} of ${items.length} linked (${unanswered} without answers); ${split}`);
}

for (const name of ["tickets", "banking77 test", "gsm8k"]) {
  const items = sets[name] ?? [];
  const found = Object.entries(copyKinds).map(([kind, copy]) => {
    const [first, second] = [0, 1].map((n) =>
      items.map((item, at) => ({ ...item, text: copy(item.text, 2 * at + n) })),
    );
    const families = linkCopies(rowsFrom([...(first ?? []), ...(second ?? [])])).map(familyOf);
    const linked = items.filter((_, at) => families[at] === families[at + items.length]).length;
    return `${kind} ${((100 * linked) / items.length).toFixed(1)}%`;
  });
  console.log(`Planted copies found in ${name}: ${found.join(", ")}`);
}

const random = seededRandom(0);
const words = (sets.gsm8k ?? []).flatMap(({ text }) => text.split(" "));
const made = (length: number) => Array.from({ length }, () => words[Math.floor(random() * words.length)]).join(" ");
const large: Record<string, () => Item[]> = {
  "half of them copies": () =>
    Array.from({ length: 50_000 }, () => made(40)).flatMap((text) => [{ text }, { text: `Re: ${text}` }]),
  "five questions on each passage": () =>
    Array.from({ length: 20_000 }, () => made(120)).flatMap((text) =>
      Array.from({ length: 5 }, () => ({ text, question: `${made(9)}?` })),
    ),
};
for (const [name, make] of Object.entries(large)) {
  const rows = rowsFrom(make());
  const started = process.cpuUsage();
  const linked = linkCopies(rows).filter((row) => row.original).length;
  console.log(
    `100,000 rows, ${name}: ${linked} linked in ${(process.cpuUsage(started).user / 1e6).toFixed(1)} s of CPU`,
  );
}
