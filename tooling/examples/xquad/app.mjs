// Rewrites a question, finds the nearest line of sentences.txt, and answers from it.
import { readFileSync } from "node:fs";
import { generateText } from "ai";

const words = (text) => new Set(text.toLowerCase().match(/[a-z0-9]+/g));
const sentences = readFileSync("sentences.txt", "utf8")
  .trim()
  .split("\n")
  .map((line) => ({ line, has: words(line) }));
const counts = new Map();
for (const { has } of sentences) for (const word of has) counts.set(word, (counts.get(word) ?? 0) + 1);

function search(query) {
  const wanted = [...words(query)].sort();
  const score = ({ has }) => wanted.reduce((sum, word) => sum + (has.has(word) ? counts.get(word) ** -0.5 : 0), 0);
  return sentences.reduce((best, each) => (score(each) > score(best) ? each : best)).line;
}

export default async function task({ input: { question }, languageModel: model, render }) {
  async function ask(name, variables) {
    const { messages, settings } = await render(name, variables);
    return (await generateText({ model, messages, allowSystemInMessages: true, maxOutputTokens: settings?.maxTokens }))
      .text;
  }
  const context = search(`${question} ${await ask("rewrite", { question })}`);
  return { output: await ask("answer", { question, context }), context };
}
task.inputs = ["question"];
