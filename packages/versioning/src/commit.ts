import {
  definePrompt,
  hashOf,
  type PromptInput,
  type PromptStore,
  type Version,
  type VersionInfo,
  WhetstoneError,
} from "@x/core";
import type { Context } from "./context.js";
import { checkName } from "./names.js";
import { main, resolve, resolveId, targetOf } from "./resolve.js";

export interface CommitOptions {
  readonly message?: string;
  readonly author?: string;
  /** The id of the version that this one follows. Absent, it is the head of `main`. */
  readonly parent?: string;
  /** False stores the version and moves nothing. Otherwise `main` moves to it, and must be at `parent` if given. */
  readonly advance?: boolean;
}

export async function commit(
  { store, clock }: Context,
  given: string,
  input: PromptInput,
  { message, author, parent, advance = true }: CommitOptions = {},
): Promise<Version> {
  const name = checkName(given);
  const prompt = definePrompt(input);
  const contentHash = hashOf(prompt);

  async function findBase(): Promise<VersionInfo | undefined> {
    if (parent !== undefined) return resolveId(store, name, parent);
    if (!advance) return resolve(store, { name });
    const head = await targetOf(store, name, main);
    return head === undefined ? undefined : resolveId(store, name, head);
  }

  // A swap fails only because another commit landed, so retrying without a bound always makes progress.
  for (;;) {
    const base = await findBase();
    const parents = base ? [base.id] : [];
    const unchanged = base?.contentHash === contentHash;
    const id = unchanged ? base.id : hashOf({ prompt, parents });
    if (advance && parent !== undefined) {
      const head = await resolve(store, { name });
      if (head.id === id) return { ...head, prompt };
      if (head.id !== base?.id) {
        throw new WhetstoneError("CONFLICT", `"${name}" is at version ${head.number}, not ${base?.number}.`, {
          hint: "Make your change on that version, or pass advance: false to keep it aside.",
        });
      }
    }
    if (unchanged) return { ...base, prompt };
    const at = clock();
    const stored = await store.addVersion(
      { name, id, parents, contentHash, message, author, createdAt: at, prompt },
      advance ? { name, ...main, from: base?.id, to: id, at, reason: message, author } : undefined,
    );
    if (stored) return { ...stored, prompt };
  }
}

export async function fastForward({ store, clock }: Context, given: string, versionId: string): Promise<boolean> {
  const name = checkName(given);
  const target = await resolveId(store, name, versionId);
  for (;;) {
    const head = await resolve(store, { name });
    if (head.id === target.id) return true;
    if (!(await descendsFrom(store, target, head))) return false;
    if (await store.move({ name, ...main, from: head.id, to: target.id, at: clock() })) return true;
  }
}

async function descendsFrom(store: PromptStore, version: VersionInfo, ancestor: VersionInfo): Promise<boolean> {
  // A set visits what is added to it on the way, each id once.
  const ids = new Set(version.parents);
  for (const id of ids) {
    if (id === ancestor.id) return true;
    const { number, parents } = await resolveId(store, version.name, id);
    if (number > ancestor.number) for (const parent of parents) ids.add(parent);
  }
  return false;
}
