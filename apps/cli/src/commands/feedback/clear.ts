import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { type FilterFlags, filterOf } from "./filter.js";
import { removal } from "./print.js";

export async function run(prompt: string, flags: FilterFlags & { examples?: boolean }): Promise<Outcome> {
  return withWhetstone(flags, async (whetstone) => {
    const { name = prompt, version } = await filterOf(whetstone, prompt, flags);
    return removal(await whetstone.records.clear({ name, version, examples: flags.examples }));
  });
}
