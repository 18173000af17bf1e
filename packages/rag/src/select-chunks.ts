import { checkOptions } from "./check-options.js";
import type { ChunkInput } from "./chunk.js";
import type { SelectOptions } from "./options.js";
import { type Dropped, fit } from "./select/fit.js";
import type { Passage } from "./select/passages.js";
import { counter } from "./tokenizer.js";

export interface Selection<T = ChunkInput> {
  readonly chunks: T[];
  /** The sum of the chosen texts, each counted alone. */
  readonly tokens: number;
  readonly dropped: Dropped<T>[];
}

/** Chooses whole chunks and returns them untouched, for a caller who lays them out and budgets for that layout. */
export function selectChunks<T extends ChunkInput>(options: SelectOptions<T>): Selection<T> {
  checkOptions("selectChunks", options);
  const count = counter(options.tokenizer);
  const total = (passages: readonly Passage[]) => passages.reduce((sum, { text }) => sum + count(text), 0);
  const { passages, dropped } = fit(
    { ...options, mergeOverlaps: false },
    { passage: ({ text }) => count(text), text: count, separator: 0 },
    (chosen) => options.maxTokens - total(chosen),
  );
  const chunks = passages.flatMap(({ members }) => members.map(({ index }) => options.chunks[index] as T));
  return { chunks, tokens: total(passages), dropped };
}
