import { type Random, shuffled } from "@x/core";
import type { Reading } from "./read-request.js";
import { instructionOf, pick, type World } from "./worlds.js";

/** However many rows a request shows, one reply finds no more rules than this. */
const mostInsights = 2;
/** A row that is only shown solved teaches this share of what a corrected failure does. */
const solvedShare = 0.25;
const chanceOf = { wrongRule: 0.2, droppedRule: 0.15 };
/** A summary or a critique, which has no instruction to carry on, is short. */
const mostRulesInNotes = 3;

/** Answers any request that is not a row to label: it keeps the rules that it is shown, and may find or spoil some. */
export function reflect(world: World, rules: ReadonlyMap<string, string>, reading: Reading, random: Random): string {
  const written = new Map(reading.statements.map(({ topic, label }) => [topic, label]));
  if (written.size > 0 && random() < chanceOf.droppedRule) written.delete(pick([...written.keys()], random));

  const rows = [...new Map(reading.rows.map((row) => [row.message, row])).values()];
  let insights = 0;
  for (const { topic, labels } of shuffled(rows, random)) {
    const right = rules.get(topic) as string;
    if (insights === mostInsights || !labels.includes(right) || written.get(topic) === right) continue;
    const failed = labels.some((label) => label !== right);
    if (random() >= world.insight * (failed ? 1 : solvedShare)) continue;
    written.set(topic, right);
    insights++;
  }

  if (random() < chanceOf.wrongRule) {
    const topic = pick(rows.length > 0 ? rows.map((row) => row.topic) : world.topics, random);
    const wrong = world.labels.filter((label) => label !== rules.get(topic));
    written.set(topic, pick(wrong, random));
  }

  const lines = [...written].map(([topic, label]) => `For any ${topic}, answer ${label}.`);
  if (reading.hasInstruction) return [instructionOf(world), ...lines].join("\n");
  return ["Each message is about one thing.", ...shuffled(lines, random).slice(0, mostRulesInNotes)].join("\n");
}
