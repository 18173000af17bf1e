// How often XQuAD's answer survives a token budget, in @x/rag's context and in plain greedy selection.
// Usage: rag.ts XQUAD_FOLDER [develop|report]. Even articles are for development and odd ones are reported.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { lexicalRetriever, resolveTokenizer } from "@x/models";
import { buildContext } from "@x/rag";
import { pairedTest } from "@x/stats";

const windowWords = 60;
const overlaps = [0, 12, 30];
const budgets = [256, 512];
const retrieved = 20;

interface Article {
  title: string;
  paragraphs: { context: string; qas: { question: string; answers: { text: string }[] }[] }[];
}
type Piece = { id?: string; text: string };

const [folder, half = "report"] = process.argv.slice(2);
if (!folder || !["develop", "report"].includes(half)) throw new Error("Usage: rag.ts XQUAD_FOLDER [develop|report]");
const tokenizer = await resolveTokenizer("o200k_base");

function windowsOf({ title, paragraphs }: Article, overlap: number): Piece[] {
  const words =
    paragraphs
      .map(({ context }) => context)
      .join("\n\n")
      .match(/\S+\s*/g) ?? [];
  const pieces: Piece[] = [];
  for (let start = 0; start + overlap < words.length; start += windowWords - overlap) {
    pieces.push({
      id: title,
      text: words
        .slice(start, start + windowWords)
        .join("")
        .trim(),
    });
  }
  return pieces;
}

/** Takes each chunk that still fits, in the same layout, counting the whole text every time. */
function greedy(ranked: readonly Piece[], budget: number) {
  const taken: Piece[] = [];
  let untilFirstMiss: Piece[] | undefined;
  for (const piece of ranked) {
    const blocks = [...taken, piece].map(({ id, text }, at) => `[Source ${at + 1}: ${id}]\n${text}`);
    if (tokenizer.count(`<context>\n${blocks.join("\n\n")}\n</context>`) <= budget) taken.push(piece);
    else untilFirstMiss ??= [...taken];
  }
  return { skipping: taken, stopping: untilFirstMiss ?? taken };
}

const points = (share: number) => (share * 100).toFixed(1);
const signed = (share: number) => (share > 0 ? "+" : "") + points(share);

console.log(
  "| language | overlap | budget | greedy, stops | greedy, skips | `@x/rag` | won / lost | lead over skipping (95%) |",
);
console.log("|---|---|---|---|---|---|---|---|");
for (const language of ["en", "ar"]) {
  const all: Article[] = JSON.parse(readFileSync(join(folder, `xquad.${language}.json`), "utf8")).data;
  const articles = all.filter((_, at) => at % 2 === (half === "report" ? 1 : 0));
  const questions = articles.flatMap(({ title, paragraphs }) =>
    paragraphs.flatMap(({ qas }) => qas.map((qa) => ({ title, ...qa }))),
  );
  console.error(`${language}: ${questions.length} questions`);
  for (const overlap of overlaps) {
    const pieces = articles.flatMap((article) => windowsOf(article, overlap));
    const nearest = await lexicalRetriever().index(pieces.map(({ text }) => text));
    for (const maxTokens of budgets) {
      const hits = { stopping: 0, skipping: 0, ours: 0 };
      const units: { difference: number; size: number }[] = [];
      for (const { title, question, answers } of questions) {
        const chunks = (await nearest(question, retrieved)).map((at) => pieces[at] as Piece);
        const survives = (kept: readonly Piece[]) =>
          Number(kept.some(({ id, text }) => id === title && answers.some((answer) => text.includes(answer.text))));
        const ours = buildContext({ chunks, tokenizer, maxTokens });
        if (tokenizer.count(ours.text) > maxTokens) throw new Error(`Over budget for: ${question}`);
        const { stopping, skipping } = greedy(chunks, maxTokens);
        hits.stopping += survives(stopping);
        hits.skipping += survives(skipping);
        hits.ours += survives(ours.sources);
        units.push({ difference: survives(ours.sources) - survives(skipping), size: 1 });
      }
      const changed = [1, -1].map((sign) => units.filter(({ difference }) => difference === sign).length).join(" / ");
      const { lift, interval } = pairedTest(units);
      const rates = Object.values(hits).map((count) => `${points(count / questions.length)}%`);
      const lead = `${signed(lift)} (${interval.map(signed).join(" to ")})`;
      console.log(
        `| ${[language, `${(overlap / windowWords) * 100}%`, maxTokens, ...rates, changed, lead].join(" | ")} |`,
      );
    }
  }
}
