import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";

export async function run(name: string, { db, force }: StoreFlags & { force?: boolean }): Promise<Outcome> {
  const { lastNumber } = await withWhetstone({ db }, ({ prompts }) => prompts.delete(name, { force }));
  return {
    json: { name, lastNumber },
    text: `${name} is deleted. A commit under this name would be version ${lastNumber + 1}.`,
  };
}
