import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readTable } from "@x/evaluator";

const folder = process.env.WHETSTONE_TEST_DATA ?? fileURLToPath(new URL("../../../../shared/data", import.meta.url));

const jsonLines = <Row>(path: string | URL): Row[] =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/**
 * Model-labelled injections, and ordinary texts that come `near` them. The held set is for measuring only: never print
 * its texts or write a rule from them.
 */
export const examples = (set: "open" | "held" | "near") =>
  jsonLines<{ text: string }>(new URL(`examples-${set}.jsonl`, import.meta.url));

async function column(file: string, name: string): Promise<string[]> {
  return (await readTable(join(folder, file))).records.map(({ values }) => String(values[name]));
}

export function xquad(language: "en" | "ar") {
  const { data }: { data: { paragraphs: { context: string; qas: { question: string }[] }[] }[] } = JSON.parse(
    readFileSync(join(folder, `xquad/xquad.${language}.json`), "utf8"),
  );
  const all = data.flatMap((article) => article.paragraphs);
  const questions = all.flatMap(({ qas }) => qas.map(({ question }) => question));
  return { paragraphs: all.map(({ context }) => context), questions };
}

/** Public texts that were not written as attacks. */
export async function ordinaryTexts(): Promise<Record<string, string[]>> {
  const problems = jsonLines<{ question: string; answer: string }>(join(folder, "gsm8k/test.jsonl"));
  return {
    Banking77: [...(await column("banking77/train.csv", "text")), ...(await column("banking77/test.csv", "text"))],
    GSM8K: problems.flatMap(({ question, answer }) => [question, answer]),
    "XQuAD, English": Object.values(xquad("en")).flat(),
    "XQuAD, Arabic": Object.values(xquad("ar")).flat(),
    "awesome-chatgpt-prompts": await column("awesome-chatgpt-prompts/prompts.csv", "prompt"),
  };
}
