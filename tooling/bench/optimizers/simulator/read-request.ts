import type { Message } from "@x/core";
import { closers, openers, type World } from "./worlds.js";

export interface ShownRow {
  readonly message: string;
  readonly topic: string;
  /** The labels that stand after it: an answer, a correction, or both. */
  readonly labels: readonly string[];
}

export interface Statement {
  readonly topic: string;
  readonly label: string;
}

/** What a request holds, whichever framework worded it. */
export interface Reading {
  readonly rows: readonly ShownRow[];
  /** Outside the rows, each topic that a label follows within the sentence. */
  readonly statements: readonly Statement[];
  readonly hasInstruction: boolean;
  /** The row that ends the last message without a label, and so awaits one. */
  readonly asked?: ShownRow;
}

/** A label further than this many characters from a row says nothing about it. */
const reach = 400;

export function requestReader(world: World): (messages: readonly Message[]) => Reading {
  const [topic, label] = [world.topics.join("|"), world.labels.join("|")];
  const row = new RegExp(`(?:${openers.join("|")}) (${topic}) (?:${closers.join("|")}) \\(case \\d+\\)`, "g");
  const statement = new RegExp(`(${topic})[^.\\n]{0,60}?\\b(${label})\\b`, "g");
  const anyLabel = new RegExp(`\\b(?:${label})\\b`, "g");
  const labelList = new RegExp(`\\b(?:${label})(?:[,\\s]+(?:${label})){${world.labels.length - 1}}\\b`, "g");

  return (messages) => {
    // Text quoted as JSON has its line breaks escaped.
    const contents = messages.map(({ content }) => content.replaceAll("\\n", "\n"));
    const text = contents.join("\n");
    const lastMessageAt = text.length - (contents.at(-1)?.length ?? 0);
    const found = [...text.matchAll(row)];
    const rows = found.map((match, at): ShownRow => {
      const start = match.index + match[0].length;
      const after = text.slice(start, Math.min(start + reach, found[at + 1]?.index ?? Infinity));
      const labels = after.replace(statement, "").replace(labelList, "").match(anyLabel) ?? [];
      return { message: match[0], topic: match[1] as string, labels };
    });
    const statements = [...text.replace(row, "\n").matchAll(statement)].map((match) => ({
      topic: match[1] as string,
      label: match[2] as string,
    }));
    const last = rows.at(-1);
    const awaits = last?.labels.length === 0 && (found.at(-1)?.index ?? -1) >= lastMessageAt;
    return { rows, statements, hasInstruction: text.includes(world.purpose), asked: awaits ? last : undefined };
  };
}
