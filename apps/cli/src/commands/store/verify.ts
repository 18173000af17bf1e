import { counted } from "@x/core";
import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { describeRows, faultLines, requireStore } from "./shared.js";

export async function run(flags: StoreFlags): Promise<Outcome> {
  await requireStore(flags);
  const result = await withWhetstone(flags, (whetstone) => whetstone.verify());
  if (result.faultCount === 0) return { json: result, text: `No faults in ${describeRows(result.rows)}.` };
  return {
    json: result,
    text: faultLines(result).join("\n"),
    failure: `The store has ${counted(result.faultCount, "fault")}. Keep a copy of it, and restore a backup.`,
  };
}
