import { type ChunkInput, readChunks } from "../chunk.js";
import type { SelectOptions } from "../options.js";
import { type Costs, type Drop, type FillOptions, filler } from "./fill.js";
import type { Passage } from "./passages.js";
import { rank } from "./rank.js";

export interface Dropped<T = ChunkInput> extends Drop {
  readonly chunk: T;
}

/** Tokens left under the budget once `passages` are written out in full; negative when they do not fit. */
export type Slack = (passages: readonly Passage[]) => number;

/**
 * Counts do not add up across joins, so the parts' costs only propose a selection and the finished text decides.
 * Each miss corrects the room by what it missed, doubled each time, so a few passes settle it for any tokenizer.
 * The caller has checked that no passages at all do fit.
 */
export function fit<T extends ChunkInput>(
  options: FillOptions & { readonly chunks: readonly T[] },
  costs: Costs,
  slackOf: Slack,
): { passages: Passage[]; dropped: Dropped<T>[] } {
  const fill = filler(rank(readChunks(options.chunks), options), costs, options);
  const attempt = (room: number) => {
    const filling = fill(room);
    const passages = arrange(filling.passages, options.order);
    return { ...filling, passages, room, slack: slackOf(passages) };
  };

  let best = attempt(slackOf([]));
  const cut = best.drops.some(({ reason }) => reason === "over-budget") || best.passages.some((one) => one.truncated);
  if (best.slack >= 0 && cut) {
    // The parts may have cost more than the whole, and the last one has no separator: there may be room for more.
    const roomier = attempt(Math.max(best.room, best.spent + best.slack) + costs.separator);
    if (roomier.slack >= 0) best = roomier;
  }
  for (let step = 1; best.slack < 0; step *= 2) {
    const room = Math.min(best.room, best.spent);
    // One miss of a strange tokenizer can be larger than all the room.
    const next = Math.max(room + best.slack * step, room / 2 - 1);
    best = attempt(next < 0 ? -Infinity : next);
  }
  const dropped = best.drops.map((drop) => ({ ...drop, chunk: options.chunks[drop.index] as T }));
  return { passages: best.passages, dropped };
}

function arrange(ranked: Passage[], order: SelectOptions["order"]): Passage[] {
  if (order === "best-last") return ranked.toReversed();
  if (order === "edges") {
    return [...ranked.filter((_, at) => at % 2 === 0), ...ranked.filter((_, at) => at % 2 === 1).reverse()];
  }
  if (order !== "given") return ranked;
  return ranked
    .map((passage) => ({
      passage,
      first: passage.members.reduce((least, { index }) => Math.min(least, index), Infinity),
    }))
    .sort((a, b) => a.first - b.first)
    .map(({ passage }) => passage);
}
