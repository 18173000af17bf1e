import { type Tokenizer, WhetstoneError } from "@x/core";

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
