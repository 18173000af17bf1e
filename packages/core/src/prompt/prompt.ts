import type { JsonSchema, ModelSettings, Tool } from "../ports/model.js";
import type { Syntax, Variables } from "./template.js";

/**
 * A piece of template. One without a name is a chat message of its own. A named one joins the section before it,
 * after a blank line, when both have the same role.
 */
export interface TextSection {
  readonly role: "system" | "user" | "assistant";
  readonly content: string;
  readonly name?: string;
  /** Optimisers leave it as it is. */
  readonly frozen?: boolean;
}

/** The place of a conversation: the variable of this name holds a list of messages. */
export interface SlotSection {
  readonly slot: string;
}

export type Section = TextSection | SlotSection;

export interface Example {
  readonly input: Variables;
  readonly output: string;
}

/** Solved examples, shown as earlier turns of the conversation: each input is rendered like the last user message. */
export interface Examples {
  readonly pool: readonly Example[];
  /** Shows only the `count` examples nearest to each input, the nearest last. Absent, the whole pool is shown. */
  readonly nearest?: { readonly retriever: string; readonly count: number };
}

/** A prompt is immutable, plain data. Make one with `definePrompt`. */
export interface Prompt {
  readonly syntax: Syntax;
  readonly sections: readonly Section[];
  readonly examples?: Examples;
  readonly settings?: ModelSettings;
  readonly tools?: readonly Tool[];
  readonly outputSchema?: JsonSchema;
}

/** A prompt as people write it: a text, or an object with exactly one of `template`, `messages` and `sections`. */
export type PromptInput = string | PromptFields;

export interface PromptFields extends Partial<Omit<Prompt, "examples">> {
  /** The user's message. */
  readonly template?: string;
  /** A system message to put first. */
  readonly system?: string;
  /** Another word for `sections`. */
  readonly messages?: readonly Section[];
  readonly examples?: Examples | readonly Example[];
}

export function isSlot(section: Section): section is SlotSection {
  return "slot" in section;
}
