import { WhetstoneError } from "@x/core";
import { contextWriter } from "./block.js";
import type { ChunkInput } from "./chunk.js";
import type { ContextOptions } from "./options.js";
import type { Costs } from "./select/fill.js";
import { type Dropped, fit } from "./select/fit.js";
import type { Passage } from "./select/passages.js";
import { type Count, counter } from "./tokenizer.js";

export interface Source<T = ChunkInput> {
  /** The N of `[Source N: id]`, counted from 1 in the order shown. */
  readonly number: number;
  readonly id?: string;
  /** The id as the marker shows it. */
  readonly label?: string;
  /** The passage before escaping. */
  readonly text: string;
  /** The chunks that it was made from, as they were given, the best first. */
  readonly chunks: T[];
  readonly truncated: boolean;
  /** Whether something in the text read as a marker or a fence, and was broken. */
  readonly escaped: boolean;
}

export interface Built<T = ChunkInput> {
  readonly text: string;
  /** The count of `text`. */
  readonly tokens: number;
  /** The citation map: `sources[n - 1]` is `[Source n]`. */
  readonly sources: Source<T>[];
  readonly dropped: Dropped<T>[];
}

/** What surrounds the context section. */
export interface Frame {
  wrap(context: string): string;
  /** How often `wrap` writes the context. Default once. */
  readonly uses?: number;
  /** The tokens of another form of the result, which must fit as well. */
  alsoCount?(context: string, count: Count): number;
}

export function assemble<T extends ChunkInput>(
  options: ContextOptions<T> & { readonly maxContextTokens?: number },
  frameOf: (quote: (text: string) => string) => Frame,
): Built<T> & { context: string } {
  const { maxTokens, maxContextTokens = Infinity } = options;
  const count = counter(options.tokenizer);
  const { separator, quote, label, block, section } = contextWriter(options);
  const { wrap, uses = 1, alsoCount } = frameOf(quote);

  const tokensOf = (context: string) => Math.max(count(wrap(context)), alsoCount?.(context, count) ?? 0);
  const empty = section([]);
  requireRoom("maxTokens", maxTokens, tokensOf(empty));
  requireRoom("maxContextTokens", maxContextTokens, count(empty));

  const costs: Costs = {
    passage: (passage, number) => count(block(passage, number) + separator),
    text: (text) => count(quote(text)),
    separator: count(separator),
  };
  const slackOf = (chosen: readonly Passage[]) => {
    const context = section(chosen);
    const ownSlack = maxContextTokens === Infinity ? Infinity : maxContextTokens - count(context);
    return Math.min((maxTokens - tokensOf(context)) / uses, ownSlack);
  };
  const { passages, dropped } = fit(options, costs, slackOf);

  const sources = passages.map(({ id, text, members, truncated }, at) => ({
    number: at + 1,
    id,
    label: label(id),
    text,
    chunks: members.map(({ index }) => options.chunks[index] as T),
    truncated,
    escaped: quote(text) !== text,
  }));
  const context = section(passages);
  const text = wrap(context);
  return { text, tokens: count(text), sources, dropped, context };
}

function requireRoom(option: string, budget: number, needed: number): void {
  if (needed <= budget) return;
  throw new WhetstoneError(
    "BUDGET_TOO_SMALL",
    `The text takes ${needed} tokens with no chunk, and ${option} is ${budget}.`,
    {
      hint: `Raise ${option}, or shorten what stands around the chunks.`,
    },
  );
}
