import {
  hashOf,
  type Prompt,
  type PromptInput,
  type PromptStore,
  type Version,
  type VersionInfo,
  WhetstoneError,
} from "@x/core";
import { mergeBases } from "../ancestry.js";
import { prepare } from "../commit.js";
import type { Context } from "../context.js";
import { requireOpen } from "../records.js";
import { branched, main, requirePrompt, resolve, resolveId, resolveWithin, withContents } from "../resolve.js";
import type { Conflict, Decide } from "./conflict.js";
import { mergeSides, mergeUnchecked, type Resolutions } from "./merge-prompts.js";

export interface MergeOptions extends Resolutions {
  /** The branch that moves. Default: `main`. */
  readonly into?: string;
  /** The finished prompt, for conflicts that were resolved in an editor. */
  readonly prompt?: PromptInput;
  /** The id that `into` must be at: the `ours` of the result whose conflicts you are resolving. */
  readonly expected?: string;
  readonly message?: string;
  readonly author?: string;
}

export type MergeResult =
  | { readonly status: "up-to-date" | "fast-forward" | "merged"; readonly version: Version }
  | {
      readonly status: "conflict";
      readonly conflicts: readonly Conflict[];
      readonly ours: string;
      readonly theirs: string;
    };

export async function merge(
  context: Context,
  given: string,
  from: string,
  options: MergeOptions = {},
): Promise<MergeResult> {
  const { store, clock } = context;
  const name = await requirePrompt(store, given);
  await requireOpen(store, name);
  const into = branched(options.into ?? main.ref);
  const { author, message = `Merge ${from} into ${into.ref}` } = options;
  const theirs = await resolveWithin(store, name, from);
  let expected = options.expected === undefined ? undefined : (await resolveId(store, name, options.expected)).id;
  for (;;) {
    const ours = await resolve(store, { name, branch: into.ref });
    if (expected !== undefined && ours.id !== expected) {
      throw new WhetstoneError("CONFLICT", `The branch "${into.ref}" has moved on to version ${ours.number}.`, {
        hint: "Nothing was merged. Merge again to see the conflicts as they are now.",
      });
    }
    // What was decided about one head must not be replayed on the next.
    if (options.prompt !== undefined || Object.keys(options.resolutions ?? {}).length > 0) expected = ours.id;
    const bases = await mergeBases(store, name, [ours], [theirs]);
    if (bases[0]?.id === theirs.id) return { status: "up-to-date", version: await withContents(store, ours) };
    const move = { name, ...into, from: ours.id, at: clock(), reason: message, author };
    if (bases[0]?.id === ours.id && options.prompt === undefined) {
      if (!(await store.move({ ...move, to: theirs.id }))) continue;
      return { status: "fast-forward", version: await withContents(store, theirs) };
    }

    let input = options.prompt;
    if (input === undefined) {
      const sides = [
        await baseOf(store, name, bases),
        await promptOf(store, ours),
        await promptOf(store, theirs),
      ] as const;
      const { prompt, conflicts } = await mergeSides(sides, options);
      if (!prompt) return { status: "conflict", conflicts, ours: ours.id, theirs: theirs.id };
      input = prompt;
    }
    const prompt = await prepare(store, name, input);
    const parents = [ours.id, theirs.id];
    const id = hashOf({ prompt, parents });
    const version = { name, id, parents, contentHash: hashOf(prompt), message, author, createdAt: move.at, prompt };
    const stored = await store.addVersion(version, { ...move, to: id });
    if (stored) return { status: "merged", version: { ...stored, prompt } };
  }
}

const promptOf = async (store: PromptStore, version: VersionInfo) => (await withContents(store, version)).prompt;

/** Where the ancestors disagree, the base must equal neither side, or one side's choice would win unseen. */
const undecided: Decide = ({ kind, base, ours, theirs }) =>
  kind !== "order" && typeof (ours ?? theirs) !== "object" ? "\0undecided" : kind === "order" ? ours : base;

/** Several nearest ancestors are merged into one, which is never stored. */
async function baseOf(store: PromptStore, name: string, bases: readonly VersionInfo[]): Promise<Prompt> {
  const [first, ...others] = bases;
  if (!first) return { syntax: "double", sections: [] };
  let merged = await promptOf(store, first);
  for (const [at, next] of others.entries()) {
    const older = await baseOf(store, name, await mergeBases(store, name, bases.slice(0, at + 1), [next]));
    merged = mergeUnchecked([older, merged, await promptOf(store, next)], undecided) ?? older;
  }
  return merged;
}
