import { asText, counted, lookUp } from "@x/core";
import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { tableLines } from "../../print/table.js";
import { timeOf } from "../runs/print.js";

export async function run(
  ref: string,
  flags: StoreFlags & { readonly from: number; readonly limit: number },
): Promise<Outcome> {
  const { name, version, versions, inputs, records } = await withWhetstone(flags, ({ datasets }) => datasets.get(ref));
  const later = records.filter(({ place }) => (place.row ?? 0) >= flags.from);
  const shown = later.slice(0, flags.limit).map(({ place, values }) => ({ row: place.row, values }));
  const columns = [...inputs, "expected"];
  const next = later[flags.limit]?.place.row;
  const lines = [
    `${name}@${version} has ${counted(records.length, "row")}.`,
    ...versions
      .slice(0, version)
      .slice(-5)
      .map((each) => `  ${each.version}  ${timeOf(each.at)}  ${each.change}`),
    "",
    ...tableLines({
      header: ["row", ...columns.map((text) => ({ text }))],
      rows: shown.map(({ row, values }) => [
        String(row),
        ...columns.map((column) => ({ text: asText(lookUp(values, column) ?? "") })),
      ]),
      note: next ? `More: --from ${next}` : undefined,
    }),
  ];
  return {
    json: { name, version, versions, inputs, total: records.length, rows: shown, next },
    text: lines.join("\n"),
  };
}
