// Writes the sentences and the rows that the two programs here need. Usage: prepare.ts XQUAD_FILE FOLDER
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

type Paragraph = { context: string; qas: { question: string; answers: { text: string }[] }[] };

const [file = "", folder = "."] = process.argv.slice(2);
const { data }: { data: { paragraphs: Paragraph[] }[] } = JSON.parse(readFileSync(file, "utf8"));
const paragraphs = data.flatMap((article) => article.paragraphs);
const sentences = paragraphs.flatMap(({ context }) => context.split(/(?<=[.?!])\s+(?=[A-Z])|\n/));
// One question for each paragraph keeps the rows independent.
const rows = paragraphs.map(({ qas: [first] }) =>
  JSON.stringify({ question: first?.question, expected: first?.answers[0]?.text }),
);
writeFileSync(join(folder, "sentences.txt"), `${sentences.join("\n")}\n`);
writeFileSync(join(folder, "questions.jsonl"), `${rows.join("\n")}\n`);
