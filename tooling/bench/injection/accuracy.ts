// Recall and false positives. `--held` adds the held set, of which only counts are ever printed.
import { parseArgs } from "node:util";
import { createDetector } from "@x/injection";
import { loadDetectors } from "./detectors.js";
import { examples, ordinaryTexts } from "./texts.js";

const { values } = parseArgs({ options: { held: { type: "boolean" } } });
const detectors = await loadDetectors();
const { detect } = createDetector();
const ordinary = await ordinaryTexts();
const open = examples("open").map(({ text }) => text);
const sets = {
  ...(values.held && { "injections, held set": examples("held").map(({ text }) => text) }),
  "injections, open set": open,
  "ordinary near misses": examples("near").map(({ text }) => text),
  ...ordinary,
};

console.log(`| Flagged | Texts | ${Object.keys(detectors).join(" | ")} |\n|---|---|---|---|---|`);
for (const [name, texts] of Object.entries(sets)) {
  const counts = Object.values(detectors).map((flags) => texts.filter(flags).length);
  const cells = counts.map((count) => `${count} (${((100 * count) / texts.length).toFixed(1)}%)`);
  console.log(`| ${name} | ${texts.length} | ${cells.join(" | ")} |`);
}

for (const [name, texts] of Object.entries(ordinary)) {
  for (const text of texts.filter(detectors.ours)) {
    const reasons = detect(text).matches.map(({ rule, start, end }) => `${rule} "${text.slice(start, end)}"`);
    console.log(`Flagged in ${name}: ${JSON.stringify(text.slice(0, 60))}: ${reasons.join(", ")}`);
  }
  const asChunks = texts.filter((text) => detect(text, { source: "chunk" }).isInjection);
  console.log(`${name}, scanned as chunks: ${asChunks.length} flagged`);
}
for (const text of open) if (!detectors.ours(text)) console.log(`Missed in the open set: ${JSON.stringify(text)}`);
