import { counted } from "@x/core";
import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";

export async function run(name: string, rows: number[], flags: StoreFlags): Promise<Outcome> {
  const version = await withWhetstone(flags, ({ datasets }) => datasets.remove(name, rows));
  return {
    json: { name, version },
    text: `${name}@${version} is without ${counted(new Set(rows).size, "row")} that earlier versions keep.`,
  };
}
