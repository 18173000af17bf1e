import type { Move, Prompt, PromptRecord, PromptStore, Ref, VersionInfo } from "@x/core";
import { firstMoves } from "@x/core";

interface Entry {
  readonly versions: Map<string, VersionInfo>;
  readonly refs: Map<string, Ref>;
  readonly moves: Move[];
}

/** A prompt store that lasts as long as the process. Like a database, it hands out copies. */
export function memoryPromptStore(): PromptStore {
  const entries = new Map<string, Entry>();
  const contents = new Map<string, Prompt>();
  const records = new Map<string, PromptRecord>();
  const lastNumber = (name: string) => (records.get(name)?.tombstone?.lastNumber ?? 0) + entryOf(name).versions.size;
  const entryOf = (name: string): Entry => entries.get(name) ?? { versions: new Map(), refs: new Map(), moves: [] };
  const keyOf = ({ kind, ref }: Move) => `${kind}:${ref}`;
  const isStale = (move: Move) => entryOf(move.name).refs.get(keyOf(move))?.id !== move.from;

  function apply(move: Move): void {
    const { refs, moves } = entryOf(move.name);
    if (move.to === undefined) refs.delete(keyOf(move));
    else refs.set(keyOf(move), { kind: move.kind, ref: move.ref, id: move.to });
    moves.push({ ...move });
  }

  return {
    names: async () => [...entries.keys()],
    versions: async (name, { idPrefix = "", number, before = Infinity, limit } = {}) => {
      const { versions } = entryOf(name);
      const exact = versions.get(idPrefix);
      return (exact ? [exact] : [...versions.values()])
        .filter((version) => version.id.startsWith(idPrefix) && (number === undefined || version.number === number))
        .filter((version) => version.number < before)
        .reverse()
        .slice(0, limit)
        .map(copy);
    },
    contents: async (contentHash) => structuredClone(contents.get(contentHash)),
    addVersion: async ({ prompt, ...info }, move) => {
      if (move && isStale(move)) return undefined;
      const entry = entryOf(info.name);
      const version = entry.versions.get(info.id) ?? copy({ ...info, number: lastNumber(info.name) + 1 });
      if (!contents.has(info.contentHash)) contents.set(info.contentHash, structuredClone(prompt));
      entry.versions.set(info.id, version);
      entries.set(info.name, entry);
      if (move) apply(move);
      return copy(version);
    },
    refs: async (name) => [...entryOf(name).refs.values()].map((ref) => ({ ...ref })),
    move: async (move) => {
      if (isStale(move)) return false;
      apply(move);
      return true;
    },
    moveAll: async (moves) => {
      if (firstMoves(moves).some(isStale)) return false;
      moves.forEach(apply);
      return true;
    },
    moves: async (name, filter) =>
      entryOf(name)
        .moves.filter((move) => !filter || (move.kind === filter.kind && move.ref === filter.ref))
        .map((move) => ({ ...move }))
        .reverse(),
    records: async (name) =>
      structuredClone(name === undefined ? [...records.values()] : [records.get(name) ?? []].flat()),
    setRecord: async (record, expected) => {
      if (records.get(record.name)?.revision !== expected) return false;
      records.set(record.name, structuredClone(record));
      return true;
    },
    remove: async (name, at) => {
      const tombstone = { at, lastNumber: lastNumber(name) };
      const unused = new Set([...entryOf(name).versions.values()].map(({ contentHash }) => contentHash));
      if (!entries.delete(name)) return undefined;
      for (const { versions } of entries.values())
        for (const each of versions.values()) unused.delete(each.contentHash);
      for (const hash of unused) contents.delete(hash);
      records.set(name, { name, revision: (records.get(name)?.revision ?? 0) + 1, tombstone });
      return { ...tombstone };
    },
  };
}

function copy(version: VersionInfo): VersionInfo {
  return { ...version, parents: [...version.parents] };
}
