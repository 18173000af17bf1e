import { WhetstoneError } from "@x/core";
import { loadChatTemplate } from "./chat-template.js";
import { convert } from "./convert.js";
import { createDecoder } from "./decoder.js";
import type { Engine } from "./engine.js";
import { readLlamaConfig } from "./llama-config.js";
import type { LocalOptions } from "./options.js";
import { loadRuntime, openSession, threadCount } from "./runtime.js";
import { need, type Source } from "./source.js";
import { loadTokenizer } from "./tokenizer.js";

/** Every file that an answer depends on. */
export const modelFiles = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "chat_template.jinja",
  "model.safetensors",
];

/** The small files come first, so that a model which cannot run is refused before its weights are downloaded. */
export async function loadEngine(
  source: Source,
  stamp: string,
  options: LocalOptions,
  signal?: AbortSignal,
): Promise<Engine> {
  const threads = threadCount(options);
  if (source.stamp(modelFiles) !== stamp) {
    throw new WhetstoneError("CONFLICT", "The model's files changed while it was in use.", {
      place: { file: source.name },
      hint: "Start again, so that answers of the old and the new model are not mixed.",
    });
  }
  const runtime = await loadRuntime();
  const config = await readLlamaConfig(await need(source, "config.json", signal), source.name);
  const tokenizer = await loadTokenizer(runtime, source, signal);
  const { encode, endToken } = await loadChatTemplate(runtime, source, tokenizer, signal);
  const file = await convert({ ...options, source, stamp, config, signal });
  return {
    id: `local:${source.name}`,
    contextLength: config.contextLength,
    longestToken: tokenizer.longestToken(),
    endTokens: new Set([...config.endTokens, ...(endToken === undefined ? [] : [endToken])]),
    endToken: endToken ?? config.endTokens[0] ?? 0,
    decoder: createDecoder(runtime, await openSession(runtime, file, threads), config),
    encode,
    encodeText: tokenizer.encode,
    decode: tokenizer.decode,
  };
}
