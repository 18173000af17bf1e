import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { colouredDiff } from "../print/comparison.js";
import { promptSource } from "../prompt-source.js";

export async function run(from: string, to: string, flags: StoreFlags): Promise<Outcome> {
  const diff = await withWhetstone(flags, (whetstone) => whetstone.diff(promptSource(from), promptSource(to)));
  return { json: { diff }, text: diff ? colouredDiff(diff) : "They are the same." };
}
