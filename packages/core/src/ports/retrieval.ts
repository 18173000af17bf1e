import type { Price } from "../price.js";
import type { CallOptions } from "./model.js";

export interface Embedder {
  readonly id: string;
  /** The server, where one id may be served by several. */
  readonly endpoint?: string;
  readonly price?: Price;
  /** One vector for each text, in order. `onTokens` hears what each request to a server was billed for. */
  embed(
    texts: readonly string[],
    options?: CallOptions & { readonly onTokens?: (tokens: number) => void },
  ): Promise<Float32Array[]>;
}

/** The positions of the `count` indexed texts nearest to `query`, nearest first; ties go to the earlier text. */
export type Nearest = (query: string, count: number, options?: CallOptions) => Promise<number[]>;

/** The log-probability of each label for `query`. */
export type Classify = (query: string, options?: CallOptions) => Promise<ReadonlyMap<string, number>>;

export interface Retriever {
  /** Stored in the prompts that use it, so that they are served with the retriever they were proven with. */
  readonly id: string;
  index(texts: readonly string[], options?: CallOptions): Promise<Nearest>;
  /** Learns to label texts, by a regression on what it compares them by. */
  classifier?(texts: readonly string[], labels: readonly string[], options?: CallOptions): Promise<Classify>;
}

/** Finds the retriever that a prompt names, or throws. */
export type RetrieverLookup = (id: string) => Retriever | Promise<Retriever>;
