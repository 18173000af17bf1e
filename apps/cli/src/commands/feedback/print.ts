import type { Removed } from "@x/core";
import { counted } from "@x/core";
import type { FeedbackEntry } from "@x/feedback";
import type { Outcome } from "../../outcome.js";
import { excerpt, paint, shortId } from "../../print/text.js";

export function entryLine(entry: FeedbackEntry): string {
  const { name, version = "" } = entry.name === undefined ? (entry.execution ?? entry) : entry;
  const cells = [
    paint("dim", new Date(entry.at).toISOString().slice(0, 16).replace("T", " ")),
    name === undefined ? `(awaits execution ${entry.executionId})` : `${name}@${paint("yellow", shortId(version))}`,
    `${entry.type} ${entry.severity.toFixed(2)}`,
    entry.comment && excerpt(entry.comment, 60),
    entry.correction && `→ ${excerpt(entry.correction, 40)}`,
  ];
  return cells.filter(Boolean).join("  ");
}

export function removal(removed: Removed & { kept?: number }): Outcome {
  const { feedback, executions, examples, answers, kept } = removed;
  const lines = [
    `Deleted ${counted(feedback, "feedback record")}, ${counted(executions, "execution")}, ${counted(examples, "example")} and ${counted(answers, "cached answer")}.`,
    kept &&
      `Kept ${counted(kept, "feedback record")} that versions show as examples or datasets have as rows; --examples deletes those too, with their examples and rows.`,
  ];
  return { json: removed, text: lines.filter(Boolean).join("\n") };
}
