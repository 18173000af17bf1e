import { expect, test } from "vitest";
import { createStatus } from "./status.js";

test("each pause and its end are told, and a rate limit once", () => {
  const lines: string[] = [];
  const stream = { write: (line: string) => lines.push(line) } as unknown as NodeJS.WriteStream;
  const status = createStatus(stream, () => 0);
  const states = [undefined, "slowed", undefined, "slowed", "paused", "paused", undefined, "paused"] as const;
  for (const state of states) {
    status.progress({ phase: "evaluate", done: 1, cached: 0, total: 9, pace: state && { state, message: state } });
  }
  expect(lines.slice(1)).toEqual(["slowed\n", "paused\n", "The provider answers again.\n", "paused\n"]);
});
