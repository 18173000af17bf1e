import { createInterface } from "node:readline";
import { WhetstoneError } from "@x/core";
import type { Review } from "@x/integration";

const words = ["left", "right", "equal", "skip", "undo"] as const;

/** A reviewer that is a program: a pair goes out as a line of JSON, and a word comes back. The end of its input stops it. */
export function linesReview(): { review: Review; close(): void } {
  const reader = createInterface({ input: process.stdin });
  const lines = reader[Symbol.asyncIterator]();
  let line = 0;
  return {
    close: () => reader.close(),
    async review({ input, left, right }) {
      process.stdout.write(`${JSON.stringify({ input, left, right })}\n`);
      const { done, value } = await lines.next();
      if (done) return "stop";
      line++;
      const word = words.find((each) => each === value.trim().toLowerCase());
      if (word) return word;
      throw new WhetstoneError("INVALID_ARGUMENT", `${JSON.stringify(value.slice(0, 80))} is no judgment.`, {
        place: { file: "standard input", line },
        hint: `Write one of: ${words.join(", ")}. The judgments before it are kept.`,
      });
    },
  };
}
