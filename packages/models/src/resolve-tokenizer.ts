import { type CallOptions, type Tokenizer, WhetstoneError } from "@x/core";
import type { LocalOptions } from "./local/options.js";
import { loadRuntime } from "./local/runtime.js";
import { sourceOf } from "./local/source.js";
import { loadTokenizer } from "./local/tokenizer.js";
import { secretsOf } from "./secrets.js";

// Each vocabulary is megabytes, so only the one asked for is loaded.
const encodings = {
  o200k_base: () => import("gpt-tokenizer/encoding/o200k_base"),
  cl100k_base: () => import("gpt-tokenizer/encoding/cl100k_base"),
};

// By default the library throws on "<|endoftext|>", which in a user's text is only text.
const asPlainText = { disallowedSpecial: new Set<string>() };

/**
 * The tokenizer of an encoding (`o200k_base`, `cl100k_base`), of an OpenAI model (`gpt-4o`, `openai:gpt-4o`) or of
 * `local:HUB_NAME_OR_FOLDER`. Any other is refused, since a near miss would break a budget unseen.
 */
export async function resolveTokenizer(spec: string, options: LocalOptions & CallOptions = {}): Promise<Tokenizer> {
  if (typeof spec !== "string") throw unknown("This value");
  if (spec.startsWith("local:")) {
    const source = sourceOf(spec.slice("local:".length), options);
    const { encode } = await loadTokenizer(await loadRuntime(), source, options.signal);
    return { id: spec, count: (text) => encode(text).length };
  }
  const id = isEncoding(spec) ? spec : await encodingOf(spec.replace(/^openai:(ft:([^:]+):.*$)?/, "$2"));
  if (!isEncoding(id)) {
    throw unknown(spec.includes("://") ? "A URL" : JSON.stringify(secretsOf([]).hideInError(spec)));
  }
  const { countTokens } = await encodings[id]();
  return { id, count: (text) => countTokens(text, asPlainText) };
}

function isEncoding(name: string): name is keyof typeof encodings {
  return Object.hasOwn(encodings, name);
}

async function encodingOf(model: string): Promise<string> {
  const { modelToEncodingMap, chatModelParams } = await import("gpt-tokenizer/mapping");
  if (!Object.hasOwn(modelToEncodingMap, model)) return Object.hasOwn(chatModelParams, model) ? "o200k_base" : "";
  const encoding = modelToEncodingMap[model as keyof typeof modelToEncodingMap];
  // Harmony adds only control tokens, so plain text counts the same.
  return encoding === "o200k_harmony" ? "o200k_base" : encoding;
}

function unknown(shown: string): WhetstoneError {
  return new WhetstoneError("UNKNOWN_MODEL", `${shown} names no tokenizer that is known here.`, {
    hint: "The valid forms are o200k_base, cl100k_base, the name of an OpenAI model and local:HUB_NAME_OR_FOLDER.",
  });
}
