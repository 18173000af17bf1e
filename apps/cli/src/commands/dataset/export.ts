import { counted } from "@x/core";
import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";

export async function run(ref: string, flags: StoreFlags & { readonly out: string }): Promise<Outcome> {
  const rows = await withWhetstone(flags, ({ datasets }) => datasets.export(ref, flags.out));
  return { json: { file: flags.out, rows }, text: `Wrote ${counted(rows, "row")} to ${flags.out}.` };
}
