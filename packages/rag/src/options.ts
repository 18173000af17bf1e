import type { Tokenizer } from "@x/core";
import type { ChunkInput } from "./chunk.js";

export interface SelectOptions<T extends ChunkInput = ChunkInput> {
  readonly chunks: readonly T[];
  /** From `resolveTokenizer` of `@x/models`, or any object that counts. There is no default, as no count is right for every model. */
  readonly tokenizer: Pick<Tokenizer, "count">;
  readonly maxTokens: number;
  /** Whether scores rank the chunks. Default true; without scores the order given is the ranking. */
  readonly sortByScore?: boolean;
  readonly minScore?: number;
  readonly maxChunks?: number;
  /** The share of a chunk's wording that a chosen one must hold to make it a duplicate. Default 0.9. */
  readonly duplicateThreshold?: number | false;
  /** From 0 (relevance alone, the default) to 1: the weight of novelty in maximal marginal relevance. */
  readonly diversity?: number;
  /** Where the best chunks stand: first (the default), last, at both ends, or as they were given. */
  readonly order?: "best-first" | "best-last" | "edges" | "given";
  /** At a chunk that does not fit: try the next ones (the default), or end the selection. */
  readonly overflow?: "skip" | "stop";
}

export interface ContextOptions<T extends ChunkInput = ChunkInput> extends Omit<SelectOptions<T>, "overflow"> {
  /** As for `selectChunks`, or `truncate`: keep as much of its start as fits. */
  readonly overflow?: "skip" | "stop" | "truncate";
  /** Whether overlapping chunks of one source become one passage. Default true. */
  readonly mergeOverlaps?: boolean;
  /** Default `<context>`. */
  readonly header?: string;
  /** Default `</context>`. */
  readonly footer?: string;
  /** Default a blank line. */
  readonly separator?: string;
  /** Whether each passage starts with `[Source N: id]`. Default true. */
  readonly citations?: boolean;
}

interface QueryOptions<T extends ChunkInput> extends ContextOptions<T> {
  readonly query: string;
  /** A budget for the context section, within `maxTokens` for the whole prompt. */
  readonly maxContextTokens?: number;
}

export interface PromptOptions<T extends ChunkInput = ChunkInput> extends QueryOptions<T> {
  readonly system?: string;
  /** Default `Question:`. */
  readonly queryLabel?: string;
}

export interface TemplateOptions<T extends ChunkInput = ChunkInput> extends Omit<QueryOptions<T>, "query"> {
  readonly template: string;
  readonly query?: string;
  /** The exact text that stands for the context. Default: the variable `context`. */
  readonly placeholder?: string;
  readonly variables?: Readonly<Record<string, unknown>>;
}
