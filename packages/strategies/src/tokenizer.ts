import { type Message, type Tokenizer, WhetstoneError } from "@x/core";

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
