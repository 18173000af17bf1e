import type { Candidate } from "../chunk.js";
import type { ContextOptions } from "../options.js";
import { createPassages, type Join, type Passage, type Passages } from "./passages.js";
import { truncate } from "./truncate.js";
import { type Wording, wordingOf } from "./wording.js";

export type DropReason = "empty" | "low-score" | "duplicate" | "max-chunks" | "over-budget";

export interface Drop {
  readonly index: number;
  readonly reason: DropReason;
  /** For a duplicate, the index of the best chunk in the passage that holds its text. */
  readonly duplicateOf?: number;
}

/** What parts of the context cost when counted alone. */
export interface Costs {
  /** A passage with its marker and separator. */
  passage(passage: Pick<Passage, "id" | "text" | "truncated">, number: number): number;
  text(text: string): number;
  readonly separator: number;
}

export interface Filling {
  readonly passages: Passage[];
  readonly drops: Drop[];
  readonly spent: number;
}

export type FillOptions = Omit<ContextOptions, "chunks" | "tokenizer" | "maxTokens">;

/** Returns a function that spends `room` on the candidates in their order. It can be called again with other room. */
export function filler(ranked: readonly Candidate[], costs: Costs, options: FillOptions): (room: number) => Filling {
  const {
    minScore = -Infinity,
    maxChunks = Infinity,
    duplicateThreshold = 0.9,
    overflow,
    mergeOverlaps = true,
  } = options;
  const wordings: Wording[] = [];

  return (room) => {
    const passages = createPassages();
    const drops: Drop[] = [];
    let spent = 0;
    let taken = 0;
    let stopped = false;

    function offer(candidate: Candidate): Omit<Drop, "index"> | undefined {
      const { id, text, index, score = 0 } = candidate;
      if (text.trim() === "") return { reason: "empty" };
      if (score < minScore) return { reason: "low-score" };
      if (taken >= maxChunks) return { reason: "max-chunks" };
      if (stopped) return { reason: "over-budget" };

      const wording = wordings[index] ?? wordingOf(text);
      wordings[index] = wording;
      const shared = passages.sharing(wording.phrases);
      const near = shared.map(([passage]) => passage);
      const held = duplicateThreshold === false ? undefined : holderOf(candidate, shared, wording);
      const join = mergeOverlaps && !held ? passages.joinOf(candidate, near) : undefined;
      // A window that adds a few words to a passage is nearly a copy of it, but those words may be the answer.
      const copy = held ?? (join ? undefined : nearCopy(passages, shared, wording, duplicateThreshold));
      if (copy) return { reason: "duplicate", duplicateOf: copy.members[0]?.index };

      const number = passages.size() + 1;
      let kept = text;
      let cost = join ? costOfJoin(candidate, join, costs) : costs.passage({ id, text, truncated: false }, number);
      if (spent + cost > room) {
        stopped = overflow === "stop";
        if (overflow !== "truncate" || join) return { reason: "over-budget" };
        const costOf = (start: string) => costs.passage({ id, text: start, truncated: true }, number);
        kept = truncate(text, (start) => spent + costOf(start) <= room);
        stopped = true;
        if (kept === "") return { reason: "over-budget" };
        cost = costOf(kept);
      }
      passages.add(candidate, kept, wording, join);
      spent += cost;
      taken++;
      return undefined;
    }

    for (const candidate of ranked) {
      const drop = offer(candidate);
      if (drop) drops.push({ index: candidate.index, ...drop });
    }
    return { passages: passages.list(), drops, spent };
  };
}

/** The passage of the same source that holds the whole chunk. One cut inside words has a phrase of its own at each end. */
function holderOf({ id, text }: Candidate, shared: [Passage, number][], { phrases }: Wording) {
  return shared.find(([one, count]) => one.id === id && count >= phrases.length - 2 && one.text.includes(text))?.[0];
}

function nearCopy(
  passages: Passages,
  shared: [Passage, number][],
  { phrases, figures }: Wording,
  threshold: number | false,
) {
  if (threshold === false) return undefined;
  const alike = shared.filter(([, count]) => count / phrases.length >= threshold).map(([passage]) => passage);
  if (alike.length === 0 || figures.length === 0) return alike[0];
  return passages.sharing(figures).find(([one, count]) => count === figures.length && alike.includes(one))?.[0];
}

/** Only the new text is counted: counting the grown passage each time would be quadratic. */
function costOfJoin({ id, text }: Candidate, { before, after, inside, head, tail }: Join, costs: Costs): number {
  if (inside) return costs.text(text) - costs.text(inside.text);
  const end = text.length - tail;
  const added = end >= head ? costs.text(text.slice(head, end)) : -costs.text(text.slice(end, head));
  return before && after ? added - costs.passage({ id, text: "", truncated: false }, 1) : added;
}
