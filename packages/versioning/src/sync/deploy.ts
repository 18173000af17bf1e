import { definePrompt, hashOf, type Prompt, type Version, WhetstoneError } from "@x/core";
import type { PromptEntry } from "../files/entries.js";
import { labelBaseline } from "../label-baseline.js";
import type { Registry } from "../registry.js";
import { ifNotFound, type Stored, type SyncState } from "./compare.js";
import { targetOf } from "./folder-includes.js";
import { contentPrint, fingerprint } from "./lock-file.js";
import { type RolledBack, refuseRolledBack } from "./rolled-back.js";

/** What a push with a label did with that label, in versions' numbers. */
export interface LabelOutcome {
  readonly label: string;
  readonly moved: boolean;
  /** Absent where the prompt did not have the label. */
  readonly from?: number;
  readonly to?: number;
  /** Whether the label now has what the file says. After a rollback it does not. */
  readonly agrees: boolean;
  /** The version that applications were getting from `main`, and that was given `production` so that they keep it. */
  readonly kept?: number;
}

interface Deploy {
  readonly registry: Registry;
  readonly label: string;
  /** Every prompt of the folder. */
  readonly local: ReadonlyMap<string, PromptEntry>;
  readonly message?: string;
  readonly author?: string;
  readonly rolledBack?: readonly RolledBack[];
  /** Commits an entry to `main`. */
  commit(entry: PromptEntry, stored?: Stored): Promise<Stored | undefined>;
}

interface Standing {
  readonly stored?: Stored;
  readonly state: SyncState | "pushed";
}

/**
 * Pushes one prompt for a label, which moves only if the prompt's files differ from those of the last such push. The
 * store remembers those, so a lock file that is out of date, or was reverted too, does no harm.
 */
export async function deploy(
  deploying: Deploy,
  given: PromptEntry,
  before: Standing,
): Promise<Standing & { label?: LabelOutcome }> {
  const { registry, label, message: reason, author } = deploying;
  const { name } = given;
  const entry = { ...given, prompt: await pinnedToFiles(deploying, given, [name]) };
  const wanted = await registry.resolveIncludes(entry.prompt);
  const isWanted = (version?: Version) =>
    version !== undefined && contentPrint(version.prompt) === contentPrint(wanted);
  const files = filesPrint(deploying, given, [name]);
  const { stored } = before;
  const pushed = stored ? await registry.pushed(name) : {};
  const last = pushed.labels?.find((each) => each.label === label);
  const moves = stored ? await registry.history(name, label) : [];
  const current = moves[0]?.to === undefined ? undefined : await registry.get({ name, id: moves[0].to });

  const known = isWanted(stored?.head) ? stored?.head : stored && (await findVersion(registry, name, wanted));
  const isHeadPushed = stored !== undefined && stored.head.id === pushed.head;
  // Another label, such as staging, has taken main further, and this one is catching up.
  const isBehind =
    known !== undefined && known !== stored?.head && last?.version !== stored?.head.id && last !== undefined;
  const isFileNewer =
    !stored || (!isBehind && (before.state === "local-newer" || (isHeadPushed && last?.files !== files)));

  /** Undefined where nothing shows whether the file was reverted or the store has moved on. */
  function hasChanged(): boolean | undefined {
    if (last) return last.files !== files;
    if (known && known === stored?.head) return !moves.some(({ to }) => to === known.id);
    if (isFileNewer || (moves.length === 0 && label !== "production")) return true;
    return known && known.id === pushed.head ? false : undefined;
  }
  const changed = hasChanged();
  if (changed === undefined || (changed && !isFileNewer && !known)) return { stored, state: "conflict" };
  if (changed && !isWanted(current)) await checkRollbacks(deploying, given, [name]);

  const differs = stored?.print !== fingerprint(wanted, entry);
  const commits = differs && (isFileNewer || (isHeadPushed && isWanted(stored.head)));
  const kept = commits && stored && label !== "production" ? await keepServed(deploying, stored.head) : undefined;
  const after = commits ? await deploying.commit(entry, stored) : stored;
  if (!stored && label !== "production") await registry.pushed(name, (old) => ({ ...old, unreleased: true }));
  const version = commits ? after?.head : known;

  const moved = changed && version !== undefined && !isWanted(current);
  if (moved) await registry.setLabel(name, label, version.id, { expected: current?.id ?? null, reason, author });
  if (version && (changed || !last)) {
    await registry.pushed(name, ({ labels = [], ...old }) => ({
      ...old,
      labels: [...labels.filter((each) => each.label !== label), { label, files, version: version.id }],
    }));
  }
  const to = moved ? version : current;
  return {
    stored: after,
    state: commits ? "pushed" : differs ? "stored-newer" : "same",
    label: { label, moved, from: current?.number, to: to?.number, agrees: isWanted(to), kept },
  };
}

/** A file stays as it was after a rollback, so a change to another file could carry its text back. */
async function checkRollbacks(deploying: Deploy, entry: PromptEntry, path: readonly string[]): Promise<void> {
  const { registry, label, rolledBack = [] } = deploying;
  const wanted = await registry.resolveIncludes(await pinnedToFiles(deploying, entry, path));
  await refuseRolledBack(registry, { name: entry.name, label, wanted }, rolledBack);
  for (const file of includedFiles(deploying, entry, path)) {
    if (file) await checkRollbacks(deploying, file, [...path, file.name]);
  }
}

/** A prompt without `production` is served from `main`, which a push for another label is about to change. */
async function keepServed({ registry, label, author }: Deploy, head: Version): Promise<number | undefined> {
  if (!(await registry.servesHead(head.name))) return undefined;
  const reason = `What was served before a push for "${label}"`;
  await labelBaseline(registry, head, { reason, author });
  return head.number;
}

/** The folder's prompts that `entry` includes by `main` or by one of `refs`. A cycle ends here, and the registry refuses it. */
function includedFiles({ local }: Deploy, entry: PromptEntry, path: readonly string[], refs: readonly string[] = []) {
  return (entry.prompt.includes ?? []).map(({ include }) => {
    const { name, ref } = targetOf(include);
    return ["main", ...refs].includes(ref) && !path.includes(name) ? local.get(name) : undefined;
  });
}

/** Covers a prompt's file and the files that it includes, and nothing that the store could change. */
function filesPrint(deploying: Deploy, entry: PromptEntry, path: readonly string[]): string {
  const included = includedFiles(deploying, entry, path, [deploying.label]);
  const prints = included.map((each) => (each ? filesPrint(deploying, each, [...path, each.name]) : null));
  return hashOf([entry.prompt, prints]).slice(0, 16);
}

/** The head of an included prompt may be ahead of its file. The include then names the version that holds the file. */
async function pinnedToFiles(deploying: Deploy, entry: PromptEntry, path: readonly string[]): Promise<Prompt> {
  const { registry } = deploying;
  const includes = [...(entry.prompt.includes ?? [])];
  for (const [at, file] of includedFiles(deploying, entry, path).entries()) {
    if (!file) continue;
    const whole = await registry.resolveIncludes(await pinnedToFiles(deploying, file, [...path, file.name]));
    const head = await registry.get({ name: file.name }).catch(ifNotFound);
    if (!head || contentPrint(head.prompt) === contentPrint(whole)) continue;
    const version = await findVersion(registry, file.name, whole);
    if (!version) {
      throw new WhetstoneError("CONFLICT", `It includes "${file.name}", whose file is not in the store.`, {
        hint: `Push "${file.name}" too, or settle its conflict.`,
      });
    }
    includes[at] = { ...includes[at], include: `${file.name}@${version.id}` };
  }
  return includes.length > 0 ? definePrompt({ ...entry.prompt, includes }) : entry.prompt;
}

/** The newest version with these contents. */
async function findVersion(registry: Registry, name: string, prompt: Prompt): Promise<Version | undefined> {
  const [contentHash, print] = [hashOf(prompt), contentPrint(prompt)];
  // Included text carries the id of its version, and the same text may have been stored under several.
  const hasIncludes = prompt.sections.some((section) => "included" in section);
  for (const entry of await registry.log(name)) {
    if (!hasIncludes && entry.contentHash !== contentHash) continue;
    const version = await registry.get({ name, id: entry.id });
    if (contentPrint(version.prompt) === print) return version;
  }
  return undefined;
}
