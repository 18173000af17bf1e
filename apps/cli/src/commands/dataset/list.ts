import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { tableLines } from "../../print/table.js";
import { timeOf } from "../runs/print.js";

export async function run(flags: StoreFlags): Promise<Outcome> {
  const datasets = await withWhetstone(flags, (whetstone) => whetstone.datasets.list());
  const rows = datasets.map(({ name, version, versions }) => [
    { text: name },
    String(version),
    timeOf(versions.at(-1)?.at ?? 0),
    { text: versions.at(-1)?.change ?? "" },
  ]);
  const text = tableLines({ header: ["dataset", "version", "UTC", "last change"], rows }).join("\n");
  return {
    json: { datasets },
    text: text || "There is no dataset yet. Make one with: whetstone dataset add NAME FILE",
  };
}
