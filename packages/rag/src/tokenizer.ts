import { type Tokenizer, WhetstoneError } from "@x/core";

/** One of OpenAI's encodings. Its vocabulary is loaded by this call, not by importing the package. */
export async function loadEncoding(name: "o200k_base" | "cl100k_base"): Promise<Tokenizer> {
  if (name !== "o200k_base" && name !== "cl100k_base") {
    throw new WhetstoneError("INVALID_ARGUMENT", `"${name}" is neither o200k_base nor cl100k_base.`, {
      hint: "For another tokenizer, pass your own { count(text) }.",
    });
  }
  const encoding = await (name === "o200k_base"
    ? import("gpt-tokenizer/encoding/o200k_base")
    : import("gpt-tokenizer/encoding/cl100k_base"));
  // With nothing disallowed, "<|endoftext|>" in a chunk is counted as text instead of throwing.
  return { id: name, count: (text) => encoding.countTokens(text, { disallowedSpecial: new Set() }) };
}

export type Count = (text: string) => number;

/** Remembers counts for one build, and refuses one that would compare as false with every budget. */
export function counter(tokenizer: Pick<Tokenizer, "count">): Count {
  const counts = new Map<string, number>();
  return (text) => {
    const tokens = counts.get(text) ?? tokenizer.count(text);
    if (!Number.isFinite(tokens) || tokens < 0) {
      throw new WhetstoneError("INVALID_ARGUMENT", `The tokenizer counted ${String(tokens).slice(0, 40)}.`, {
        hint: "Its count(text) must return a number from 0, and not a promise or a list.",
      });
    }
    counts.set(text, tokens);
    return tokens;
  };
}
