import { type Message, type Tokenizer, WhetstoneError } from "@x/core";

/** One of OpenAI's encodings. Its vocabulary is loaded by this call, not by importing the package. */
export async function loadEncoding(name: "o200k_base" | "cl100k_base"): Promise<Tokenizer> {
  if (name !== "o200k_base" && name !== "cl100k_base") {
    throw new WhetstoneError("INVALID_ARGUMENT", `"${name}" is neither o200k_base nor cl100k_base.`, {
      hint: "For another tokenizer, pass your own { count(text) }.",
    });
  }
  const { countTokens } = await (name === "o200k_base"
    ? import("gpt-tokenizer/encoding/o200k_base")
    : import("gpt-tokenizer/encoding/cl100k_base"));
  const asPlainText = { disallowedSpecial: new Set<string>() };
  return { id: name, count: (text) => countTokens(text, asPlainText) };
}

/** The tokens that a chat template adds to each message, and once to open the reply. */
export interface Framing {
  readonly message: number;
  readonly reply: number;
}

const openAiFraming: Framing = { message: 4, reply: 3 };

/** Counts whole requests. Fitting asks about the same messages many times, so each text is counted once. */
export function requestCounter(tokenizer: Pick<Tokenizer, "count">, framing = openAiFraming) {
  const known = new Map<string, number>();
  function count(text: string): number {
    const tokens = known.get(text) ?? tokenizer.count(text);
    if (!Number.isFinite(tokens) || tokens < 0) {
      throw new WhetstoneError("INVALID_ARGUMENT", "The tokenizer's count(text) must return a number from 0.");
    }
    known.set(text, tokens);
    return tokens;
  }
  const sizeOf = ({ content, toolCalls, toolCallId }: Message) =>
    framing.message + count(content) + count(toolCalls ? JSON.stringify(toolCalls) : (toolCallId ?? ""));
  return (messages: readonly Message[]) => messages.reduce((sum, message) => sum + sizeOf(message), framing.reply);
}
