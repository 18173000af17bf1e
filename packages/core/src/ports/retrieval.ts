import type { CallOptions } from "./model.js";

export interface Embedder {
  readonly id: string;
  /** One vector for each text, in order. */
  embed(texts: readonly string[], options?: CallOptions): Promise<Float32Array[]>;
}

/** The positions of the `count` indexed texts nearest to `query`, nearest first; ties go to the earlier text. */
export type Nearest = (query: string, count: number, options?: CallOptions) => Promise<number[]>;

export interface Retriever {
  /** Stored in the prompts that use it, so that they are served with the retriever they were proven with. */
  readonly id: string;
  index(texts: readonly string[], options?: CallOptions): Promise<Nearest>;
}

/** Finds the retriever that a prompt names, or throws. */
export type RetrieverLookup = (id: string) => Retriever | Promise<Retriever>;
