import { WhetstoneError } from "@x/core";
import type { MoveOptions } from "@x/integration";
import type { Registry } from "@x/versioning";
import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { moveOutcome } from "../print/move.js";
import { shortId } from "../print/text.js";

type Flags = StoreFlags & Omit<MoveOptions, "expected"> & { to?: string; branch?: string };

export function run(name: string, flags: Flags): Promise<Outcome> {
  const { label, reason, author, branch } = flags;
  return withWhetstone(flags, async (whetstone, status) => {
    const to = flags.to === undefined ? undefined : (await whetstone.prompts.get(`${name}@${flags.to}`)).id;
    if (branch !== undefined) return revert(whetstone.prompts, name, { branch, to, reason, author });
    const move = await whetstone.rollback(name, { label, to, reason, author });
    for (const use of await whetstone.prompts.usedBy(name)) {
      if (use.pinned !== move.from || !use.refs.includes(move.ref)) continue;
      status.warn(
        `${use.name}@${move.ref} includes the text that was rolled back, and still serves it. Roll it back too.`,
      );
    }
    return moveOutcome(whetstone, move, status);
  });
}

/** A branch only moves forward, so it goes back by a commit of the earlier contents. */
async function revert(prompts: Registry, name: string, { branch, to, reason, author }: Flags): Promise<Outcome> {
  if (to === undefined) {
    throw new WhetstoneError("INVALID_ARGUMENT", "--branch needs --to, the version whose contents to bring back.");
  }
  const [head, earlier] = [await prompts.get({ name, branch }), await prompts.get({ name, id: to })];
  const message = reason ?? `Back to version ${earlier.number}`;
  const { id, number } = await prompts.commit(name, earlier.prompt, { branch, parent: head.id, message, author });
  return {
    json: { name, branch, version: id, previous: head.id },
    text: `${name}@${branch} is version ${number} (${shortId(id)}), with the contents of version ${earlier.number}.`,
  };
}
