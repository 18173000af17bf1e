import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { reportPage } from "@x/dashboard";
import type { Whetstone } from "@x/integration";

const filler = "I was charged twice for the same order, and the second payment has not come back to my card yet.";

/**
 * Stores an evaluation of `count` rows with 77 labels and ten scores, and writes its report. A scripted task answers: every fifth row
 * wrongly, and the last with an error.
 */
export async function largeRun(whetstone: Whetstone, count: number, report: string): Promise<string> {
  const labelOf = (row: number) => `topic_number_${row % 77}`;
  const data = Array.from({ length: count }, (_, at) => ({ text: `<${at + 1}> ${filler}`, expected: labelOf(at + 1) }));
  const { run: id } = await whetstone.evaluate(
    { template: "{{text}}" },
    {
      data,
      scorer: ({ output, expected }) => {
        const score = Number(output === expected);
        return { score, scores: Object.fromEntries(Array.from({ length: 10 }, (_, at) => [`part${at}`, score])) };
      },
      task({ input }) {
        const row = Number.parseInt(String(input.text).slice(1), 10);
        if (row === count) throw new Error("The scripted task fails on the last row.");
        return labelOf(row % 5 === 0 ? row + 1 + (row % 13) : row);
      },
    },
  );
  async function* pages(cursor?: string): Parameters<typeof reportPage>[1] {
    const page = await whetstone.runs.rows(id, { limit: 500, cursor });
    yield page;
    if (page.next) yield* pages(page.next);
  }
  await pipeline(reportPage(await whetstone.runs.get(id), pages()), createWriteStream(report));
  return id;
}
