import { readFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom, shuffled } from "@x/core";
import { readTable } from "@x/evaluator";
import { refuse } from "./options.js";
import type { Labelled, Task } from "./task.js";

/** A task before a seed has drawn its rows. */
interface Source extends Omit<Task, "train" | "validation" | "holdout"> {
  readonly known: readonly Labelled[];
  readonly unseen: readonly Labelled[];
  /** How many of the known rows a seed draws. A fifth of them are for validation. */
  readonly size: number;
  /** Room for an answer inside DSPy's JSON. */
  readonly maxTokens: number;
}

export type PublicTask = Task & Pick<Source, "maxTokens">;

const holdoutRows = 40;

/**
 * Reads the four tasks from `folder`. With `tuning`, no row is one that a reported run holds out. Each seed draws its
 * own known rows, and has a holdout that no other seed has.
 */
export async function publicTasks(folder: string, tuning: boolean): Promise<(seed: number) => PublicTask[]> {
  const sources = [await intents(folder, tuning), ...[sentiment, slots, passages].map((read) => read(folder, tuning))];
  return (seed) =>
    sources.map(({ known, unseen, size, ...task }) => {
      const holdout = shuffled(unseen, seededRandom(0)).slice(seed * holdoutRows, (seed + 1) * holdoutRows);
      if (holdout.length < holdoutRows) refuse(`The task "${task.name}" has no holdout left for seed ${seed}.`);
      const held = new Set(holdout.map(({ message }) => message));
      const drawn = shuffled(known, seededRandom(seed)).filter(({ message }) => !held.has(message));
      return { ...task, train: drawn.slice(0, 0.8 * size), validation: drawn.slice(0.8 * size, size), holdout };
    });
}

function halves(rows: readonly Labelled[]): Pick<Source, "known" | "unseen"> {
  const mixed = shuffled(rows, seededRandom("halves"));
  return { known: mixed.slice(0, mixed.length / 2), unseen: mixed.slice(mixed.length / 2) };
}

/** Banking77, with 25 of its intents, so that an instruction can list them. */
async function intents(folder: string, tuning: boolean): Promise<Source> {
  async function read(name: string): Promise<Labelled[]> {
    const { records } = await readTable(join(folder, "banking77", name));
    return records.map(({ values }) => ({ message: String(values.text).trim(), label: String(values.category) }));
  }
  const [train, test] = [await read("train.csv"), await read("test.csv")];
  const all = [...new Set(train.map(({ label }) => label))].sort();
  const labels = shuffled(all, seededRandom(0)).slice(0, 25).sort();
  const chosen = (rows: Labelled[]) => rows.filter(({ label }) => labels.includes(label));
  return {
    name: "intents",
    kind: "labels",
    labels,
    instruction: `Classify the bank customer's message. Reply with one of: ${labels.join(", ")}.`,
    ...(tuning ? halves(chosen(train)) : { known: chosen(train), unseen: chosen(test) }),
    size: 250,
    maxTokens: 24,
  };
}

/** TweetEval's three sentiments, where a tweet's neighbours say little about it. */
function sentiment(folder: string, tuning: boolean): Source {
  const labels = ["negative", "neutral", "positive"];
  const lines = (part: string) =>
    readFileSync(join(folder, "tweeteval", `${tuning ? "val" : "test"}_${part}.txt`), "utf8")
      .trimEnd()
      .split("\n");
  const numbers = lines("labels");
  return {
    name: "sentiment",
    kind: "labels",
    labels,
    instruction: `Classify the sentiment of the tweet. Reply with one of: ${labels.join(", ")}.`,
    ...halves(
      lines("text").map((text, at) => ({ message: text.trim(), label: labels[Number(numbers[at])] as string })),
    ),
    size: 250,
    maxTokens: 16,
  };
}

/** The slots of SNIPS's requests to rate a book, or for tuning of those for the weather. */
function slots(folder: string, tuning: boolean): Source {
  const intent = tuning ? "GetWeather" : "RateBook";
  function read(part: string): Labelled[] {
    const file: Record<string, { data: { text: string; entity?: string }[] }[]> = JSON.parse(
      readFileSync(join(folder, "snips", `${part}_${intent}.json`), "utf8"),
    );
    return (file[intent] ?? []).map(({ data }) => ({
      message: data
        .map(({ text }) => text)
        .join("")
        .trim(),
      label: JSON.stringify(
        Object.fromEntries(data.flatMap(({ text, entity }) => (entity ? [[entity, text.trim()]] : []))),
      ),
    }));
  }
  const known = read("train");
  const keys = [...new Set(known.flatMap(({ label }) => Object.keys(JSON.parse(label))))].sort();
  return {
    name: "slots",
    kind: "fields",
    labels: [],
    instruction: `Extract the slots of the request as one JSON object. Its keys are among: ${keys.join(", ")}.`,
    known,
    unseen: read("validate"),
    size: 250,
    maxTokens: 72,
  };
}

/** XQuAD's English questions. Known and unseen rows share no article, and short passages keep the run affordable. */
function passages(folder: string, tuning: boolean): Source {
  type Paragraph = { context: string; qas: { question: string; answers: { text: string }[] }[] };
  const { data }: { data: { paragraphs: Paragraph[] }[] } = JSON.parse(
    readFileSync(join(folder, "xquad", "xquad.en.json"), "utf8"),
  );
  const read = (from: number, to?: number) =>
    data
      .slice(from, to)
      .flatMap(({ paragraphs }) => paragraphs)
      .filter(({ context }) => context.length < 700)
      .flatMap(({ context, qas }) =>
        qas.map(({ question, answers }) => ({
          message: `Passage: ${context}\n\nQuestion: ${question}`,
          label: answers[0]?.text ?? "",
        })),
      );
  return {
    name: "passages",
    kind: "phrase",
    labels: [],
    instruction: "Answer the question from the passage.",
    known: read(12, 24),
    unseen: tuning ? read(0, 12) : read(24),
    size: 100,
    maxTokens: 32,
  };
}
