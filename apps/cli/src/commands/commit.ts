import { basename, extname } from "node:path";
import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { shortId } from "../print/text.js";

export async function run(
  file: string,
  flags: StoreFlags & { name?: string; message?: string; author?: string },
): Promise<Outcome> {
  const { name = basename(file, extname(file)), message, author } = flags;
  const { id, number } = await withWhetstone(flags, (whetstone) =>
    whetstone.commit(name, { file }, { message, author }),
  );
  return { json: { name, version: id, number }, text: `${name} is at version ${number} (${shortId(id)}).` };
}
