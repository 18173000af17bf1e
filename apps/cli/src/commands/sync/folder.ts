import type { Rollout } from "@x/core";
import { counted } from "@x/core";
import { folderStatus, pullFolder, pushFolder, type SyncEntry } from "@x/versioning";
import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";

type Flags = StoreFlags & { name?: string[]; message?: string; author?: string; label?: string };

const advice: Partial<Record<SyncEntry["state"], string>> = {
  "only-local": "push stores it",
  "local-newer": "push stores it",
  "only-stored": "pull writes it",
  "stored-newer": "pull writes it",
  "file-deleted": "pull --name brings it back; archive retires it",
  conflict: "to keep the file, commit it; to keep the stored version, remove the file or entry and pull --name",
};

/** Names each label that moved, and each that stayed. */
function labelLines(entries: readonly SyncEntry[], running: readonly Rollout[]): string[] {
  const version = (number?: number) => (number === undefined ? "none" : `version ${number}`);
  return entries.flatMap(({ name, label: outcome }) => {
    if (!outcome) return [];
    const { label, moved, from, to, agrees, kept } = outcome;
    const rollout = running.find((each) => each.name === name && each.label === label);
    const notes = [
      !agrees && "its file says otherwise, but has not changed since it was last pushed",
      rollout && `rollout ${rollout.id} ${moved ? "ends" : "goes on"}`,
    ].filter(Boolean);
    const where = moved ? `${version(from)} -> ${version(to)}` : version(to);
    return [
      ...(kept ? [`${"moved".padEnd(13)}${name}@production: none -> version ${kept} (what it was serving)`] : []),
      `${(moved ? "moved" : "left").padEnd(13)}${name}@${label}: ${where}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`,
    ];
  });
}

const command =
  (sync: typeof pushFolder) =>
  async (folder: string, flags: Flags): Promise<Outcome> => {
    const { name: names, message, author, label } = flags;
    const { result, rollouts } = await withWhetstone(flags, async (whetstone) => {
      const all = async (state: Rollout["state"]) =>
        label ? (await whetstone.rollouts.list({ state, limit: 1000 })).items : [];
      const rolledBack = (await all("rolled-back")).map(({ name, label, candidate: { version }, endedAt = 0 }) => ({
        name,
        label,
        version,
        at: endedAt,
      }));
      const result = await sync(whetstone.prompts, { folder, names, message, author, label, rolledBack });
      return { result, rollouts: await all("running") };
    });
    const refused = result.refused.map(({ file, name, error: { code, message, place } }) => ({
      file,
      name,
      code,
      message,
      place,
    }));
    const count = (state: string) => result.prompts.filter((each) => each.state === state).length;
    const lines = result.prompts
      .filter(({ state }) => state !== "same")
      .map(({ name, state, file, replaced }) => {
        const notes = [
          file,
          replaced && `replaces ${replaced}, which cannot hold it and is kept as a .bak file`,
          advice[state],
        ].filter(Boolean);
        return `${state.padEnd(13)}${name} (${notes.join("; ")})`;
      });
    for (const { file, message, place } of refused)
      lines.push(`${"refused".padEnd(13)}${place?.file ? "" : `${file}: `}${message}`);
    lines.push(`${counted(count("same"), "prompt")} unchanged.`, ...labelLines(result.prompts, rollouts));
    const failed = sync !== folderStatus && count("conflict") + refused.length > 0;
    return {
      json: { prompts: result.prompts, refused },
      text: lines.join("\n"),
      failure: failed
        ? `${counted(count("conflict"), "conflict")} and ${counted(refused.length, "refusal")} remain.`
        : undefined,
    };
  };

export const status = command(folderStatus);
export const push = command(pushFolder);
export const pull = command(pullFolder);
