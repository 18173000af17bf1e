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
  /** The version that this text was copied from, then the one that it had the text from, and so on. Implies `frozen`. */
  readonly included?: readonly Pin[];
}

export interface Pin {
  readonly name: string;
  readonly id: string;
  /** The label or branch through which the version was found. */
  readonly ref?: string;
}

/** Stands for the text of a stored prompt, such as `policy@production`, until a registry puts that in its place. */
export interface Include {
  readonly include: string;
  /** Replaces the roles that the text has. */
  readonly role?: TextSection["role"];
  /** What to call its sections, if not by the prompt's name. */
  readonly name?: string;
}

/** The place of a conversation: the variable of this name holds a list of messages. */
export interface SlotSection {
  readonly slot: string;
}

export type Section = TextSection | SlotSection;

export interface Example {
  readonly input: Variables;
  /** The answer. It may be blank where the example ends with its `toolCalls`. */
  readonly output: string;
  /** The calls that lead to the answer. Each is a reply of its own, unless it is `parallel` to the one before. */
  readonly toolCalls?: readonly {
    readonly name: string;
    readonly arguments: Variables;
    readonly result?: unknown;
    readonly parallel?: true;
  }[];
}

/** Solved examples, shown as earlier turns of the conversation: each input is rendered like the last user message. */
export interface Examples {
  readonly pool: readonly Example[];
  /** Shows only the `count` examples nearest to each input, the nearest last. Absent, the whole pool is shown. */
  readonly nearest?: {
    readonly retriever: string;
    readonly count: number;
    /** Holds the answer to this many of `settings.labels`: those that the whole pool makes likeliest for the input. */
    readonly shortlist?: number;
    /** How much the shortlist's log-probabilities weigh beside the model's. Default: 3. */
    readonly weight?: number;
  };
  /** Examples that came from users, kept outside the prompt so that they can be erased. `at` counts them and the pool together, from 0. */
  readonly references?: readonly { readonly id: string; readonly at: number }[];
}

/** What a prompt of the syntax `dotprompt` or `jinja` keeps beside its source. */
export interface DotpromptDetails {
  /** Every name that the source and its partials read of the input. */
  readonly variables: readonly string[];
  /** Those of them that may be absent. */
  readonly optional: readonly string[];
  readonly defaults: Variables;
  /** The source of each, as it was when the file was read. */
  readonly partials: Readonly<Record<string, string>>;
}

/** How a prompt is run, where one call is not the way. `@x/strategies` has the procedures. */
export interface PromptStrategy {
  readonly name: "simple" | "cot" | "multi_hop" | "self_consistent" | "step_back" | "least_to_most" | "react";
  readonly samples?: number;
  readonly steps?: number;
  readonly language?: string;
  /** Who the model is, and who is asking. */
  readonly persona?: string;
  readonly audience?: string;
  readonly guardrails?: readonly string[];
}

/** How retrieved chunks become the text of one variable. `@x/rag` has the method. */
export interface PromptContext {
  /** The variable that is given the chunks. Default: `context`. */
  readonly variable?: string;
  /** A token is taken to be four bytes, so that every host chooses the same chunks for every model. */
  readonly maxTokens: number;
  readonly maxChunks?: number;
  /** Where the best chunks stand. Default: `best-first`. */
  readonly order?: "best-first" | "best-last" | "edges" | "given";
  /** Numbers the passages, asks the model to cite them, and checks that it cites no others. */
  readonly citations?: boolean;
}

/** Which models are meant. Of a list, any word will do. */
export interface ModelMatch {
  /** One model's whole id, such as `openai:gpt-5.4-mini`. */
  readonly model?: string;
  /** A word of the model's name, such as `gpt` or `deepseek`. */
  readonly family?: string | readonly string[];
  /** A word of the model's name, such as `mini` or `70b`. */
  readonly tier?: string | readonly string[];
}

/** What some models get in place of the base. Each part comes from the narrowest override that has it. */
export interface Override extends ModelMatch {
  readonly name: string;
  /** Replaces the opening system text, except what is frozen. */
  readonly system?: string;
  /** Replaces the last user message, except what is frozen. */
  readonly user?: string;
  /** Replaces all of the text, for one `model`. */
  readonly sections?: readonly Section[];
  readonly examples?: Omit<Examples, "references">;
  readonly settings?: ModelSettings;
  readonly strategy?: PromptStrategy;
}

/** Text that closes the system message or the last user message when all of `when` holds. */
export interface AddOn {
  readonly name: string;
  readonly when?: ModelMatch & {
    /** With neither test, the variable must have a value that is not blank, false, 0 or "no". */
    readonly variable?: string;
    readonly equals?: string | number | boolean;
    readonly contains?: string | readonly string[];
  };
  /** Default: `user`. */
  readonly role?: "system" | "user";
  readonly content: string;
}

export interface Variants {
  readonly overrides?: readonly Override[];
  readonly addOns?: readonly AddOn[];
}

/** The names of an object's fields, by its path in the prompt, such as `outputSchema/properties/steps/items`. */
export type FieldOrder = Readonly<Record<string, readonly string[]>>;

/** A prompt is immutable, plain data. Make one with `definePrompt`. */
export interface Prompt {
  readonly syntax: Syntax;
  readonly sections: readonly Section[];
  readonly examples?: Examples;
  readonly settings?: ModelSettings;
  readonly tools?: readonly Tool[];
  /** Describes the variables, as one object. */
  readonly inputSchema?: JsonSchema;
  readonly outputSchema?: JsonSchema;
  /** Makes the order of the fields in `outputSchema` and `tools` part of the id. `definePrompt` works it out from them. */
  readonly fieldOrder?: FieldOrder;
  readonly variants?: Variants;
  readonly strategy?: PromptStrategy;
  readonly context?: PromptContext;
  /** The text that opens the system message, by the value of the variable `role`. `default` is for a caller with none. */
  readonly roles?: Readonly<Record<string, string>>;
  /** The id of the model that this version was proven on. It runs only where the host has named that model. */
  readonly servedBy?: string;
  readonly dotprompt?: DotpromptDetails;
  /** Includes yet to be resolved; `at` counts them and the sections together, from 0. No stored version has any. */
  readonly includes?: readonly (Include & { readonly at?: number })[];
}

/** A prompt as people write it: a text, or an object with exactly one of `template`, `messages` and `sections`. */
export type PromptInput = string | PromptFields;

export interface PromptFields extends Partial<Omit<Prompt, "sections" | "examples">> {
  /** The user's message. */
  readonly template?: string;
  /** A system message to put first. */
  readonly system?: string;
  readonly sections?: readonly (Section | Include)[];
  /** Another word for `sections`. */
  readonly messages?: readonly (Section | Include)[];
  readonly examples?: Examples | readonly Example[];
}

export function isSlot(section: Section): section is SlotSection {
  return "slot" in section;
}
