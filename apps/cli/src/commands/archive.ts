import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";

export async function run(name: string, flags: StoreFlags & { restore?: boolean }): Promise<Outcome> {
  await withWhetstone(flags, ({ prompts }) => (flags.restore ? prompts.restore(name) : prompts.archive(name)));
  const text = flags.restore
    ? `${name} is restored.`
    : `${name} is archived. It is still served, and --restore brings it back.`;
  return { json: { name, archived: !flags.restore }, text };
}
