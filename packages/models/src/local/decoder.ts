import type { InferenceSession, Tensor } from "onnxruntime-node";
import type { LlamaConfig } from "./llama-config.js";
import type { Runtime } from "./runtime.js";

/** Runs the converted graph over one sequence at a time. Both methods give the logits of the token to come. */
export interface Decoder {
  /** Starts a sequence. What it shares with the start of the previous prompt is not computed again. */
  begin(prompt: readonly number[], signal?: AbortSignal): Promise<Float32Array>;
  /** @param after Goes back to this many tokens first. It must leave the whole prompt. */
  append(token: number, after?: number): Promise<Float32Array>;
}

/** A run blocks the event loop, so a long prompt goes in pieces. */
const pieceTokens = 128;
/** A step's cost grows with the cache's capacity, used or not, so the capacity stays near the length. */
const capacityStep = 64;

export function createDecoder({ Tensor }: Runtime, session: InferenceSession, config: LlamaConfig): Decoder {
  const { kvHeads, headSize } = config;
  const slots = 2 * config.layers;
  // One lane for each head of each layer's keys and values, with room for `capacity` tokens.
  const lanes = slots * kvHeads;
  let cache = new Float32Array(0);
  let past: Record<string, Tensor> = {};
  let capacity = 0;
  let length = 0;
  let reusable: readonly number[] = [];

  function fit(needed: number): void {
    if (needed <= capacity && capacity <= needed + 3 * capacityStep) return;
    const room = Math.ceil(needed / capacityStep) * capacityStep;
    const next = new Float32Array(lanes * room * headSize);
    for (let lane = 0; lane < lanes; lane++) {
      const from = lane * capacity * headSize;
      next.set(cache.subarray(from, from + length * headSize), lane * room * headSize);
    }
    [cache, capacity, past] = [next, room, {}];
    const size = kvHeads * room * headSize;
    for (let slot = 0; slot < slots; slot++) {
      const values = cache.subarray(slot * size, (slot + 1) * size);
      past[`past${slot}`] = new Tensor("float32", values, [1, kvHeads, room, headSize]);
    }
  }

  async function run(tokens: readonly number[]): Promise<Float32Array> {
    const end = length + tokens.length;
    const output = await session.run({
      ...past,
      tokens: new Tensor("int64", BigInt64Array.from(tokens, BigInt), [1, tokens.length]),
      start: new Tensor("int64", [length], [1]),
      end: new Tensor("int64", [end], [1]),
      lastPosition: new Tensor("int32", [end - 1], [1]),
      length: new Tensor("int32", [end], []),
    });
    const rows = output.rows?.data as Float32Array;
    const size = tokens.length * headSize;
    for (let lane = 0; lane < lanes; lane++) {
      cache.set(rows.subarray(lane * size, (lane + 1) * size), (lane * capacity + length) * headSize);
    }
    length = end;
    return output.logits?.data as Float32Array;
  }

  return {
    async begin(prompt, signal) {
      // A lone token takes other kernels, which round differently, and attention cuts a piece into blocks of an even
      // size. So that the logits do not depend on what was cached, no generated token is reused, and every piece is of
      // even length but for an opening one of three.
      let shared = 0;
      while (shared < prompt.length - 2 && prompt[shared] === reusable[shared]) shared++;
      length = Math.max(0, shared - ((prompt.length - shared) % 2));
      reusable = prompt.slice(0, length);
      fit(prompt.length);
      for (;;) {
        signal?.throwIfAborted();
        const left = prompt.length - length;
        const logits = await run(prompt.slice(length, length + Math.min(left, left % 2 === 1 ? 3 : pieceTokens)));
        reusable = prompt.slice(0, length);
        if (length === prompt.length) return logits;
      }
    },
    append(token, after = length) {
      length = after;
      fit(length + 1);
      return run([token]);
    },
  };
}
