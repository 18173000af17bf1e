import {
  hashOf,
  type Prompt,
  type PromptDetails,
  type PromptInput,
  type PromptStore,
  type Version,
  type VersionInfo,
  WhetstoneError,
} from "@x/core";
import { descendsFrom } from "./ancestry.js";
import type { Context } from "./context.js";
import { checkPins, resolveIncludes } from "./includes/resolve-includes.js";
import { checkName } from "./names.js";
import { changeRecord, checkDetails, requireOpen } from "./records.js";
import { branched, main, resolve, resolveId, targetOf } from "./resolve.js";
import type { Finding } from "./validate/finding.js";
import { validatePrompt } from "./validate/validate-prompt.js";

/** The details that are given replace the prompt's, even where the contents make no new version. */
export interface CommitOptions extends PromptDetails {
  /** An existing branch. Default: `main`. */
  readonly branch?: string;
  readonly onWarning?: (warning: Finding) => void;
  readonly message?: string;
  readonly author?: string;
  /** The id of the version that this one follows. Absent, it is the head of the branch. */
  readonly parent?: string;
  /** False stores the version and moves nothing. Otherwise the branch moves to it, and must be at `parent` if given. */
  readonly advance?: boolean;
  /** Makes a new version even where the contents are the parent's, or those of a child that it has already. */
  readonly allowUnchanged?: boolean;
}

export async function commit(
  context: Context,
  given: string,
  input: PromptInput,
  options: CommitOptions = {},
  isNew = false,
): Promise<Version> {
  const name = checkName(given);
  const { description, tags, metadata } = options;
  await requireOpen(context.store, name);
  const details = await checkDetails(context, { description, tags, metadata });
  const prompt = await prepare(context.store, name, input, options.onWarning);
  await context.admit?.(name, prompt);
  const version = await append(context, name, prompt, options, isNew);
  if (Object.keys(details).length > 0) await changeRecord(context.store, name, () => details);
  return version;
}

/** The prompt as it is stored under `name`: whole, and without errors. */
export async function prepare(
  store: PromptStore,
  name: string,
  input: PromptInput,
  onWarning?: CommitOptions["onWarning"],
): Promise<Prompt> {
  const prompt = await resolveIncludes(store, input);
  await checkPins(store, name, prompt);
  const { errors, warnings } = await validatePrompt(prompt);
  if (errors[0]) {
    const others = errors.slice(1, 5).map(({ place, problem }) => `Also ${place.field}: ${problem}`);
    throw new WhetstoneError("INVALID_PROMPT", [errors[0].problem, ...others].join(" "), { place: errors[0].place });
  }
  for (const warning of warnings) onWarning?.(warning);
  return prompt;
}

async function append(
  { store, clock }: Context,
  name: string,
  prompt: Prompt,
  { message, author, parent, advance = true, branch = main.ref, allowUnchanged = false }: CommitOptions,
  isNew: boolean,
): Promise<Version> {
  const ref = branched(branch);
  const contentHash = hashOf(prompt);

  async function findBase(): Promise<VersionInfo | undefined> {
    if (parent !== undefined) return resolveId(store, name, parent);
    if (!advance || ref.ref !== main.ref) return resolve(store, { name, branch });
    const head = await targetOf(store, name, main);
    return head === undefined ? undefined : resolveId(store, name, head);
  }

  // A swap fails only because another commit landed, so retrying without a bound always makes progress.
  for (;;) {
    const base = await findBase();
    if (isNew && base) {
      throw new WhetstoneError("CONFLICT", `A prompt named "${name}" exists already.`, {
        hint: "Commit to it, or choose another name.",
      });
    }
    let parents = base ? [base.id] : [];
    const unchanged = !allowUnchanged && base?.contentHash === contentHash;
    let id = unchanged ? base.id : hashOf({ prompt, parents });
    // An id is made of contents and parents, so a version that is stored already has to become the parent.
    while (allowUnchanged && (await store.versions(name, { idPrefix: id })).length > 0) {
      parents = [id];
      id = hashOf({ prompt, parents });
    }
    if (advance && parent !== undefined) {
      const head = await resolve(store, { name, branch });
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
      advance ? { name, ...ref, from: base?.id, to: id, at, reason: message, author } : undefined,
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
