import type { Message } from "@x/core";
import { cutPoints } from "./cut-points.js";
import type { Passage } from "./options.js";

export interface NumberedPassage extends Passage {
  /** Its place in the context that was given, so that a citation means the same whatever was dropped. */
  readonly index: number;
}

/** The parts of a prompt that a budget may drop. */
export interface Optional {
  readonly passages: readonly NumberedPassage[];
  readonly history: readonly Message[];
}

export interface Dropped {
  readonly part: "context" | "history";
  /** Its place in the list that was given, from 0. */
  readonly index: number;
  /** What was left out: all of its text, or the end of a passage. */
  readonly text: string;
  readonly whole: boolean;
}

/** Each costs a few counts of the whole prompt, and by then the room that is left is small. */
const mostMisfits = 8;

/**
 * Keeps the latest exchange, then the passages in order, then earlier exchanges. Token counts do not add up, so every
 * choice is counted whole: what is returned is either empty or was itself passed by `fits`.
 */
export function fit(all: Optional, fits: (kept: Optional) => boolean): Optional {
  if (fits(all)) return all;
  // History is cut only before a user's message, so that no answer or tool result loses what it replies to.
  const starts = all.history.flatMap(({ role }, at) => (role === "user" || at === 0 ? at : [])).reverse();
  const latest = (count: number) => all.history.slice(starts[count - 1] ?? all.history.length);
  const history = fits({ passages: [], history: latest(1) }) ? latest(1) : [];

  let passages: NumberedPassage[] = [];
  let waiting = all.passages;
  for (let misfits = 0; waiting.length > 0 && misfits < mostMisfits; misfits++) {
    const fitsWith = (more: readonly NumberedPassage[]) => fits({ passages: [...passages, ...more], history });
    const count = mostThatFit(waiting.length, (size) => fitsWith(waiting.slice(0, size)));
    passages = [...passages, ...waiting.slice(0, count)];
    const misfit = waiting[count];
    if (misfit) {
      const points = cutPoints(misfit.text);
      const start = (size: number) => ({ ...misfit, text: misfit.text.slice(0, points[size - 1]) });
      const paragraphs = mostThatFit(points.length, (size) => fitsWith([start(size)]));
      if (paragraphs > 0) passages.push(start(paragraphs));
    }
    waiting = waiting.slice(count + 1);
  }
  const exchanges = mostThatFit(starts.length, (count) => fits({ passages, history: latest(count) }));
  return { passages, history: exchanges > 0 ? latest(exchanges) : history };
}

/** A size up to `most` that passes, or 0. It grows from 1, so that a huge input costs little more than a small one. */
function mostThatFit(most: number, passes: (size: number) => boolean): number {
  let [low, high] = [0, most + 1];
  while (high - low > 1) {
    const size = Math.min(2 * low + 1, Math.floor((low + high) / 2));
    if (passes(size)) low = size;
    else high = size;
  }
  return low;
}

export function droppedFrom(all: Optional, kept: Optional): Dropped[] {
  const lengths = new Map(kept.passages.map(({ index, text }) => [index, text.length]));
  const context = all.passages.flatMap(({ index, text }): Dropped[] => {
    const length = lengths.get(index) ?? 0;
    return length === text.length ? [] : [{ part: "context", index, text: text.slice(length), whole: length === 0 }];
  });
  const history = all.history
    .slice(0, all.history.length - kept.history.length)
    .map(({ content }, index): Dropped => ({ part: "history", index, text: content, whole: true }));
  return [...context, ...history];
}
