// Times buildContext as the chunks grow, as a ratio to counting each of them once with the same tokenizer.

import { seededRandom } from "@x/core";
import { resolveTokenizer } from "@x/models";
import { buildContext } from "@x/rag";

const tokenizer = await resolveTokenizer("o200k_base");
const random = seededRandom(1);
const vocabulary = Array.from({ length: 5000 }, (_, at) =>
  (at * 7919).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)] as string),
);

/** Processor time, which other programs on the machine disturb less than they do the clock. */
function milliseconds(work: () => unknown): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

console.log("| overlap | chunks | ms | times one count of every chunk |\n|---|---|---|---|");
for (const stride of [60, 30]) {
  for (const size of [100, 1000, 10_000]) {
    const words = Array.from(
      { length: (size + 1) * stride },
      () => vocabulary[Math.floor(random() * vocabulary.length)],
    );
    const chunks = Array.from({ length: size }, (_, at) => ({
      source: "one document",
      text: words.slice(at * stride, at * stride + 60).join(" "),
      score: random(),
    }));
    const countAll = () => chunks.reduce((sum, { text }) => sum + tokenizer.count(text), 0);
    const maxTokens = Math.floor((countAll() * stride) / 120);
    const peer = milliseconds(countAll);
    const ours = milliseconds(() => buildContext({ chunks, tokenizer, maxTokens }));
    console.log(`| ${100 - (stride / 60) * 100}% | ${size} | ${ours.toFixed(0)} | ${(ours / peer).toFixed(1)} |`);
  }
}
