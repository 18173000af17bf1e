import type { PageOptions } from "@x/core";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { type FilterFlags, filterOf, typeOf } from "./filter.js";
import { entryLine } from "./print.js";

export async function run(prompt: string | undefined, flags: FilterFlags & PageOptions): Promise<Outcome> {
  const { limit, cursor } = flags;
  const { items, next } = await withWhetstone(flags, async (whetstone) =>
    whetstone.records.list({ ...(await filterOf(whetstone, prompt, flags)), type: typeOf(flags), limit, cursor }),
  );
  const lines = [...items.map(entryLine), ...(next ? [`For more, add --cursor ${next}`] : [])];
  return { json: { feedback: items, next: next ?? null }, text: lines.join("\n") || "There is no such feedback." };
}
