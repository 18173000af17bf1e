import { counted } from "@x/core";
import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { describeRows, faultLines, requireStore } from "./shared.js";

export async function run(file: string, flags: StoreFlags & { overwrite?: boolean }): Promise<Outcome> {
  await requireStore(flags);
  const result = await withWhetstone(flags, (whetstone) => whetstone.exportTo(file, { overwrite: flags.overwrite }));
  const { rows, faultCount } = result;
  return {
    json: { file, ...result },
    text: [...faultLines(result), `Wrote ${describeRows(rows)} to ${file}.`].join("\n"),
    failure: faultCount > 0 ? `The store has ${counted(faultCount, "fault")}; do not rely on this export.` : undefined,
  };
}
