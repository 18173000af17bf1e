import { Readable } from "node:stream";
import type { CallOptions, Model, ModelRequest, StreamPart } from "@x/core";
import { warnOnce } from "../ai-sdk/warnings.js";
import { checkRequest } from "./check-request.js";
import { format } from "./convert.js";
import { generate } from "./generate.js";
import { lazyQueue } from "./lazy-queue.js";
import { loadEngine, modelFiles } from "./load-engine.js";
import type { LocalOptions } from "./options.js";
import { sourceOf } from "./source.js";

export interface LocalModel extends Model {
  /** Calls wait in a queue and run one at a time, each on all the threads. */
  readonly concurrency: 1;
  /** Downloads, converts and loads the model now. Otherwise the first call does. */
  load(options?: CallOptions): Promise<void>;
  stream(request: ModelRequest, options?: CallOptions): AsyncIterable<StreamPart>;
}

const hostedOnly = ["reasoningEffort", "headers", "extraBody"] as const;

/** A Llama-architecture chat model, from the Hugging Face hub or a folder, that runs on this process's CPU. */
export function localModel(nameOrFolder: string, options: LocalOptions = {}): LocalModel {
  const id = `local:${nameOrFolder}`;
  const source = sourceOf(nameOrFolder, options);
  const stamp = source.stamp(modelFiles);
  const tell = warnOnce();
  const enqueue = lazyQueue(id, (signal) => loadEngine(source, stamp, options, signal));

  async function answer(request: ModelRequest, call: CallOptions, onText?: (text: string) => void) {
    const { signal } = call;
    checkRequest(id, request);
    for (const name of hostedOnly)
      if (request.settings?.[name]) tell(call, `${id} has no use for "${name}", so it is left out.`);
    return enqueue(signal, (engine) => generate(engine, request, { signal, onText }));
  }

  return {
    id,
    // Cached answers are found by this, and those from before schemas were enforced must not be.
    endpoint: `${format}-held-${stamp}`,
    price: { input: 0, output: 0 },
    concurrency: 1,
    holdsAnswers: true,
    load: ({ signal } = {}) => enqueue(signal, async () => {}),
    generate: (request, call = {}) => answer(request, call),
    async *stream(request, { signal, onWarning } = {}) {
      signal?.throwIfAborted();
      const reader = new AbortController();
      const abort = () => reader.abort(signal?.reason);
      signal?.addEventListener("abort", abort, { once: true });
      // The answer runs ahead into a buffer, so a reader that stalls does not hold up the queue.
      const texts = new Readable({ objectMode: true, read() {} });
      const response = answer(request, { signal: reader.signal, onWarning }, (text) => texts.push(text));
      const end = () => texts.push(null);
      response.then(end, end);
      try {
        for await (const text of texts) {
          signal?.throwIfAborted();
          yield { type: "text", text };
        }
        yield { type: "finish", response: await response };
      } finally {
        signal?.removeEventListener("abort", abort);
        reader.abort();
      }
    },
  };
}
