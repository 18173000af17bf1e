import type { Candidate } from "../chunk.js";
import { overlapOf } from "./overlap.js";
import type { Wording } from "./wording.js";

/** One stretch of text in the context: a chunk, or several that overlap. */
export interface Passage {
  readonly id?: string;
  text: string;
  /** The best ranked comes first. */
  members: Candidate[];
  truncated: boolean;
  mergedInto?: Passage;
}

/** How a chunk continues passages that were chosen before. */
export interface Join {
  readonly before?: Passage;
  readonly after?: Passage;
  /** The passage that lies wholly inside the chunk. */
  readonly inside?: Passage;
  /** How many characters at the chunk's start and end those passages already hold. */
  readonly head: number;
  readonly tail: number;
}

/** Bounds the comparisons for each chunk, so that boilerplate shared by all of them cannot make the work quadratic. */
const mostCompared = 16;

export type Passages = ReturnType<typeof createPassages>;

/** The passages chosen so far, in order of rank, indexed by their phrases. */
export function createPassages() {
  const all = new Map<Passage, number>();
  const holders = new Map<string, Passage[]>();
  const latest = new Map<string | undefined, Passage[]>();
  let made = 0;

  function current(passage: Passage): Passage {
    let root = passage;
    while (root.mergedInto) root = root.mergedInto;
    if (root !== passage) passage.mergedInto = root;
    return root;
  }

  function note<Key>(lists: Map<Key, Passage[]>, key: Key, passage: Passage): void {
    const list = lists.get(key);
    if (!list) lists.set(key, [passage]);
    else if (list.at(-1) !== passage && list.push(passage) > mostCompared) list.shift();
  }

  /** How many of `phrases` each passage holds, the highest first. */
  function sharing(phrases: readonly string[]): [Passage, number][] {
    const counts = new Map<Passage, number>();
    for (const phrase of phrases) {
      const list = holders.get(phrase);
      if (list) for (const one of new Set(list.map(current))) counts.set(one, (counts.get(one) ?? 0) + 1);
    }
    return [...counts].sort((a, b) => b[1] - a[1]).slice(0, mostCompared);
  }

  function joinOf({ id, text }: Candidate, near: readonly Passage[]): Join | undefined {
    let join: Join = { head: 0, tail: 0 };
    for (const passage of new Set([...near, ...(latest.get(id) ?? []).map(current)])) {
      if (passage.id !== id || passage.truncated) continue;
      const [head, tail] = [overlapOf(passage.text, text), overlapOf(text, passage.text)];
      if (head > join.head && head >= tail) join = { ...join, before: passage, head };
      else if (tail > join.tail) join = { ...join, after: passage, tail };
      else if (near.includes(passage) && text.includes(passage.text)) return { inside: passage, head: 0, tail: 0 };
    }
    return join.before || join.after ? join : undefined;
  }

  function add(candidate: Candidate, text: string, { phrases }: Wording, join?: Join): void {
    const { before, after, inside, head = 0, tail = 0 } = join ?? {};
    const parts = [before, after, inside].filter((part) => part !== undefined);
    const [first, second] = parts.sort((a, b) => (all.get(a) as number) - (all.get(b) as number));
    const passage = first ?? { id: candidate.id, text, members: [], truncated: text !== candidate.text };
    passage.text = (before?.text ?? "") + text.slice(head) + (after?.text.slice(tail) ?? "");
    if (!first) all.set(passage, made++);
    if (second) {
      second.mergedInto = passage;
      passage.members = passage.members.concat(second.members);
      all.delete(second);
    }
    passage.members.push(candidate);
    for (const phrase of phrases) note(holders, phrase, passage);
    note(latest, candidate.id, passage);
  }

  return { sharing, joinOf, add, size: () => all.size, list: () => [...all.keys()] };
}
