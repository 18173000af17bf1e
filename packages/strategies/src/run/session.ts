import type { Message, ModelResponse, ModelSettings } from "@x/core";
import type { Assembler } from "../build/assemble.js";
import { extractAnswer } from "./extract-answer.js";

export interface Outcome {
  readonly answer: string;
  /** The whole reply that the answer was taken from. */
  readonly reply: string;
  /** `unmarked`: the reply names no final answer, so `answer` is all of it. `cut-off`: it ran out of tokens. */
  readonly finish: "answered" | "unmarked" | "cut-off" | "step-limit";
}

export interface Ask {
  readonly turns?: readonly Message[];
  readonly settings?: ModelSettings;
  readonly sample?: number;
}

/** What a procedure works with. */
export interface Session extends Omit<Assembler, "assemble"> {
  readonly settings: ModelSettings;
  readonly signal?: AbortSignal;
  ask(cue: string, more?: Ask): Promise<ModelResponse>;
}

export function outcomeOf({ text, finishReason }: ModelResponse): Outcome {
  const marked = extractAnswer(text);
  const finish = finishReason === "length" ? "cut-off" : marked === undefined ? "unmarked" : "answered";
  return { answer: marked ?? text.trim(), reply: text, finish };
}

/** A reply and what is said to it. Some servers refuse an empty message. */
export function exchange(reply: string, next: string): Message[] {
  return [
    { role: "assistant", content: reply.trim() || "…" },
    { role: "user", content: next },
  ];
}
