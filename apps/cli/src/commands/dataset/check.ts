import { counted, describePlace, textOfInput } from "@x/core";
import { placesOf, type Row } from "@x/evaluator";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { excerpt, paint } from "../../print/text.js";
import type { ColumnFlags } from "./add.js";

const flat = ({ place, input, expected }: Row) => ({ place, input, expected });
const inputOf = ({ input }: Row) => excerpt(textOfInput(input, Object.keys(input)), 90);

export async function run(data: string, flags: ColumnFlags & { readonly limit: number }): Promise<Outcome> {
  const { input: inputs, expected, limit } = flags;
  // A dataset's name has no dot, and a file's has one before its extension.
  const source = data.includes(".") || data.startsWith("dataset:") ? data : `dataset:${data}`;
  const {
    rows,
    conflicts,
    typos,
    suspects: all,
  } = await withWhetstone(flags, async ({ datasets }, status) => {
    const found = await datasets.check(source, { inputs, expected });
    found.warnings.forEach(status.warn);
    return found;
  });
  const suspects = all.slice(0, limit);
  const lines = [
    `Of ${counted(rows, "row")}: ${counted(conflicts.length, "input")} with conflicting answers, ${counted(typos.length, "likely typo")} in labels.`,
    ...conflicts
      .slice(0, limit)
      .flatMap((same) => [
        `  ${placesOf(same)}: ${inputOf(same[0] as Row)}`,
        paint("dim", `    ${[...new Set(same.map((row) => excerpt(row.expected ?? "", 40)))].join(" | ")}`),
      ]),
    ...typos.map(
      ({ label, meant, rows: having }) =>
        `  ${placesOf(having)}: "${label}" may be "${meant.label}", which ${meant.rows} rows have`,
    ),
    ...(suspects.length > 0
      ? ["", "These read more like the rows of another label, the most doubtful first. Many will be right:"]
      : []),
    ...suspects.flatMap(({ row, suggested }) => [
      `  ${describePlace(row.place)}: ${inputOf(row)}`,
      paint("dim", `    ${row.expected} -> ${suggested}?`),
    ]),
  ];
  const json = {
    rows,
    conflicts: conflicts.map((same) => same.map(flat)),
    typos: typos.map((typo) => ({ ...typo, rows: typo.rows.map(flat) })),
    suspects: suspects.map(({ row, ...rest }) => ({ ...flat(row), ...rest })),
  };
  return { json, text: lines.join("\n") };
}
