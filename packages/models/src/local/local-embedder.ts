import { createHash } from "node:crypto";
import type { CallOptions, Embedder } from "@x/core";
import { lazyQueue } from "./lazy-queue.js";
import { type Encoder, loadEncoder } from "./load-encoder.js";
import type { LocalOptions } from "./options.js";
import { sourceOf } from "./source.js";

export interface LocalEmbedder extends Embedder {
  /** Downloads and loads the model now. Otherwise the first call does. */
  load(options?: CallOptions): Promise<void>;
}

const mostRemembered = 20_000;
const batchTokens = 512;

/** A sentence-embedding model in ONNX form, from the Hugging Face hub or a folder. Its vectors have length 1. */
export function localEmbedder(nameOrFolder: string, options: LocalOptions = {}): LocalEmbedder {
  const id = `local:${nameOrFolder}`;
  const source = sourceOf(nameOrFolder, options);
  const enqueue = lazyQueue(id, (signal) => loadEncoder(source, options, signal));
  // Least recently used first, and keyed by hash so that long texts are not kept alive.
  const remembered = new Map<string, Float32Array>();

  async function embed(encoder: Encoder, texts: readonly string[], signal?: AbortSignal): Promise<Float32Array[]> {
    const keys = texts.map((text) => createHash("sha256").update(text).digest("base64"));
    const vectors = new Map(keys.map((key) => [key, remembered.get(key)]));
    const wanted = new Map(keys.flatMap((key, at) => (vectors.get(key) ? [] : [[key, texts[at] as string] as const])));
    for await (const [key, vector] of encodeAll(encoder, wanted, signal)) vectors.set(key, vector);

    for (const [key, vector] of vectors) {
      remembered.delete(key);
      remembered.set(key, vector as Float32Array);
    }
    for (const key of remembered.keys()) {
      if (remembered.size <= mostRemembered) break;
      remembered.delete(key);
    }
    // Copies, so that a caller who changes a vector does not change what is remembered.
    return keys.map((key) => (vectors.get(key) as Float32Array).slice());
  }

  return {
    id,
    load: ({ signal } = {}) => enqueue(signal, async () => {}),
    embed: async (texts, { signal } = {}) =>
      texts.length === 0 ? [] : enqueue(signal, (encoder) => embed(encoder, texts, signal)),
  };
}

/** Only texts of one length share a batch: with no padding, no work is wasted and no vector depends on its batch. */
async function* encodeAll(encoder: Encoder, texts: ReadonlyMap<string, string>, signal?: AbortSignal) {
  type Batch = { key: string; tokens: number[] }[];
  const waiting = new Map<number, Batch>();
  async function* run(batch: Batch) {
    signal?.throwIfAborted();
    const vectors = await encoder.run(batch.map(({ tokens }) => tokens));
    yield* batch.map(({ key }, at) => [key, vectors[at] as Float32Array] as const);
  }

  for (const [key, text] of texts) {
    const tokens = encoder.tokenize(text);
    const batch = [...(waiting.get(tokens.length) ?? []), { key, tokens }];
    waiting.set(tokens.length, batch);
    if (batch.length * tokens.length < batchTokens) continue;
    waiting.delete(tokens.length);
    yield* run(batch);
  }
  for (const batch of waiting.values()) yield* run(batch);
}
