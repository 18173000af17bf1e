import { type Move, WhetstoneError } from "@x/core";
import type { Context } from "./context.js";
import { requireOpen } from "./records.js";
import { branched, main, notFound, requirePrompt, resolve, resolveWithin, targetOf } from "./resolve.js";

export interface BranchOptions {
  /** A branch, label, number or id. Default: the head of `main`. */
  readonly from?: string;
  readonly author?: string;
}

export async function createBranch(
  { store, clock }: Context,
  given: string,
  branch: string,
  { from, author }: BranchOptions = {},
): Promise<Move> {
  const name = await requirePrompt(store, given);
  await requireOpen(store, name);
  const ref = branched(branch);
  const start = await (from === undefined ? resolve(store, { name }) : resolveWithin(store, name, from));
  if (await targetOf(store, name, { ...ref, kind: "label" })) {
    throw new WhetstoneError(
      "INVALID_ARGUMENT",
      `"${name}" has a label "${ref.ref}", which would hide such a branch.`,
      {
        hint: "Choose another name.",
      },
    );
  }
  const move = { name, ...ref, to: start.id, at: clock(), author };
  if (await store.move(move)) return move;
  throw new WhetstoneError("CONFLICT", `"${name}" has a branch "${ref.ref}" already.`, {
    hint: "Commit to it, delete it, or choose another name.",
  });
}

export async function deleteBranch(
  { store, clock }: Context,
  given: string,
  branch: string,
  { author }: Pick<BranchOptions, "author"> = {},
): Promise<Move> {
  const name = await requirePrompt(store, given);
  const ref = branched(branch);
  if (ref.ref === main.ref) {
    throw new WhetstoneError("INVALID_ARGUMENT", 'The branch "main" cannot be deleted.', {
      hint: "Archive or delete the prompt instead.",
    });
  }
  for (;;) {
    const from = await targetOf(store, name, ref);
    if (from === undefined) throw await notFound(store, name, `branch "${branch}"`);
    const move = { name, ...ref, from, at: clock(), author };
    if (await store.move(move)) return move;
  }
}
