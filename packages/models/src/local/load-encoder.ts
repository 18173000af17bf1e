import { z } from "zod";
import type { LocalOptions } from "./options.js";
import { loadRuntime, openSession, threadCount } from "./runtime.js";
import { need, readJson, type Source } from "./source.js";
import { loadTokenizer } from "./tokenizer.js";

export interface Encoder {
  tokenize(text: string): number[];
  /** The unit vector of each of `texts`, which all have the same number of tokens. */
  run(texts: readonly number[][]): Promise<Float32Array[]>;
}

const mostTokens = 512;
/** Far more than any real text spends on a token. It bounds the work on a text of megabytes. */
const charactersPerToken = 64;

export async function loadEncoder(source: Source, options: LocalOptions, signal?: AbortSignal): Promise<Encoder> {
  const threads = threadCount(options);
  const runtime = await loadRuntime();
  const configSchema = z.object({ max_position_embeddings: z.int().positive().default(mostTokens) });
  const config = await readJson(await need(source, "config.json", signal), configSchema);
  const tokenizer = await loadTokenizer(runtime, source, signal);
  const session = await openSession(runtime, await need(source, "onnx/model.onnx", signal), threads);
  const output = session.outputNames.find((name) => name === "last_hidden_state" || name === "token_embeddings");
  if (!output) throw new Error("it is no embedding model, as it has no output last_hidden_state.");

  const { before, after } = tokenizer.frame();
  const limit = Math.min(
    mostTokens,
    config.max_position_embeddings,
    Number(tokenizer.config.model_max_length) || Infinity,
  );
  const room = limit - before.length - after.length;

  return {
    tokenize: (text) => [
      ...before,
      ...tokenizer.encode(text.slice(0, room * charactersPerToken)).slice(0, room),
      ...after,
    ],
    async run(texts) {
      const ids = BigInt64Array.from(texts.flat(), BigInt);
      const length = ids.length / texts.length;
      const tensor = (values: BigInt64Array) => new runtime.Tensor("int64", values, [texts.length, length]);
      const feeds = {
        input_ids: tensor(ids),
        attention_mask: tensor(new BigInt64Array(ids.length).fill(1n)),
        ...(session.inputNames.includes("token_type_ids") && { token_type_ids: tensor(new BigInt64Array(ids.length)) }),
      };
      const states = (await session.run(feeds, [output]))[output]?.data as Float32Array;
      const size = states.length / texts.length;
      return texts.map((_, at) => meanDirection(states.subarray(at * size, (at + 1) * size), size / length));
    },
  };
}

function meanDirection(states: Float32Array, width: number): Float32Array {
  const sum = new Float32Array(width);
  for (let start = 0; start < states.length; start += width) {
    for (let at = 0; at < width; at++) sum[at] = (sum[at] as number) + (states[start + at] as number);
  }
  const norm = Math.hypot(...sum) || 1;
  return sum.map((value) => value / norm);
}
