import { asText, type RunRow, type RunRowOutcome } from "@x/core";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { excerpt, paint } from "../../print/text.js";
import { moreLines, type PageFlags } from "./print.js";

const gaps = {
  pruned: "The rows were deleted to make room for those of later runs.",
  erased: "Some rows are missing, since feedback that they could quote was erased.",
};

export async function run(id: string, flags: PageFlags & { readonly outcome?: RunRowOutcome }): Promise<Outcome> {
  const { outcome, limit, cursor } = flags;
  const { items, next, missing } = await withWhetstone(flags, ({ runs }) => runs.rows(id, { outcome, limit, cursor }));
  const lines = [...items.flatMap(rowLines), ...(missing ? [gaps[missing]] : []), ...moreLines(next)];
  return {
    json: { rows: items, next, missing },
    text: lines.join("\n") || "There is no such row. A run has its rows once it is done.",
  };
}

function rowLines({ number, outcome, input, expected, answers }: RunRow): string[] {
  const asked = Object.values(input).map((value) => asText(value));
  const said = answers.map(({ output = "", failure, error }) =>
    error ? excerpt(error, 60) : failure ? `(${failure})` : `"${excerpt(output, 36)}"`,
  );
  const wanted = expected === undefined ? "" : ` (expected ${excerpt(expected, 40)})`;
  return [`${number} ${outcome}: ${excerpt(asked.join(" | "), 90)}`, paint("dim", `    ${said.join(" -> ")}${wanted}`)];
}
