import { counted } from "@x/core";
import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { requireStore } from "./shared.js";

export async function run(flags: StoreFlags & { clear?: boolean }): Promise<Outcome> {
  await requireStore(flags);
  return withWhetstone(flags, async (whetstone) => {
    const size = await whetstone.cacheSize();
    const held = `${counted(size.answers, "answer")}, ${(size.bytes / 1e6).toFixed(1)} MB`;
    if (!flags.clear) return { json: size, text: `The cache holds ${held}.` };
    return { json: { ...size, cleared: await whetstone.clearCache() }, text: `Cleared the cache of ${held}.` };
  });
}
