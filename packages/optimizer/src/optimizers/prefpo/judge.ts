import type { Prompt } from "@x/core";
import type { Row } from "@x/evaluator";
import type { Search } from "../../search.js";
import { clip, fenced, paragraphs, shownInput } from "../common/requests.js";

export interface Judgement {
  readonly winner: "A" | "B" | "TIE";
  readonly feedback: string;
  /** The rows and answers that the judge saw. */
  readonly shown: readonly unknown[];
}

/** Criteria often concern length or the ending, so the judge sees more of an answer than a rewriter does. */
const longestAnswer = 4000;

/** Has the judge compare two prompts' answers, without seeing the prompts. Costs one call and the rows not yet run. */
export async function judge(
  search: Search,
  [a, b]: readonly [Prompt, Prompt],
  rows: readonly Row[],
  criteria: string,
): Promise<Judgement | undefined> {
  const first = await search.run(a, rows);
  const second = await search.run(b, rows);
  const shown = rows.flatMap(({ input, expected }, at) => {
    const [A, B] = [first[at]?.output, second[at]?.output].map((output) => output && clip(output, longestAnswer));
    if (A === undefined || B === undefined) return [];
    return { input: shownInput(input), expected: expected && clip(expected), A, B };
  });
  if (shown.length === 0) {
    search.warn("prefpo left out a comparison in which no row had both answers.");
    return undefined;
  }
  const content = paragraphs(
    `Two systems, A and B, answered the same inputs. Decide which meets these criteria better:\n${criteria}`,
    fenced("These are their answers.", shown),
    "Say what the weaker one should do differently inside <feedback></feedback> tags. " +
      "Then give A, B or TIE inside <winner></winner> tags.",
  );
  const reply = await search.ask([{ role: "user", content }], { temperature: 0 });
  if (reply === undefined) return undefined;
  const winner = [...reply.matchAll(/<winner>\W*(A|B|TIE)\W*<\/winner>/gi)].at(-1)?.[1]?.toUpperCase();
  if (winner !== "A" && winner !== "B" && winner !== "TIE") {
    search.warn("prefpo left out a comparison in which the judge named no winner.");
    return undefined;
  }
  const feedback = /<feedback>([\s\S]*?)<\/feedback>/i.exec(reply)?.[1] ?? reply;
  return { winner, feedback: clip(feedback.trim()), shown };
}
