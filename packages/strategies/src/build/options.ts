import type { Message, Tokenizer, Tool } from "@x/core";
import * as z from "zod";
import { filled, having } from "../check.js";
import type { Strategy, StrategyName } from "../strategies.js";
import type { Framing } from "../tokenizer.js";

export interface Passage {
  readonly text: string;
  /** Where it came from, such as a file's name. */
  readonly source?: string;
}

export interface BuildOptions {
  readonly question: string;
  /** Default: `simple`. */
  readonly strategy?: StrategyName | Strategy;
  /** Your own system text. It comes first. */
  readonly instructions?: string;
  /** Who the model is. */
  readonly persona?: string;
  /** Who is asking. */
  readonly audience?: string;
  /** A tag such as `ar` or `pt-BR`, or a name. Default: English, with no line about it. */
  readonly language?: string;
  readonly guardrails?: readonly string[];
  /** The most useful passage first: a budget drops from the end. */
  readonly context?: string | readonly (string | Passage)[];
  /** Asks the model to cite passages as `[Source N]`. */
  readonly citations?: boolean;
  /** The conversation so far, oldest first. */
  readonly history?: readonly Message[];
  readonly tools?: readonly Tool[];
  readonly tokenizer?: Pick<Tokenizer, "count">;
  /** The most tokens of a request, chat framing included. Needs `tokenizer`. */
  readonly maxInputTokens?: number;
  /** Default: OpenAI's, 4 a message and 3 for the reply. */
  readonly framing?: Framing;
}

const wording = z.union([filled, z.object({ en: filled }).catchall(filled.optional())]);
export const repeats = z.int().min(1).max(100);
const strategy = z.strictObject({
  name: filled,
  instruction: wording,
  scaffold: wording.optional(),
  procedure: z
    .discriminatedUnion("kind", [
      z.strictObject({ kind: z.literal("vote"), samples: repeats, scaffold: wording }),
      z.strictObject({ kind: z.literal("sub-questions"), steps: repeats, plan: wording }),
      z.strictObject({ kind: z.literal("tools"), steps: repeats }),
    ])
    .optional(),
});
const passage = z.union([z.string(), z.object({ text: z.string(), source: z.string().optional() })]);

export const buildOptions = z.strictObject({
  question: filled,
  strategy: z
    .union([z.string(), strategy], "It must be a name, or { name, instruction, scaffold?, procedure? }")
    .optional(),
  instructions: z.string().optional(),
  persona: z.string().optional(),
  audience: z.string().optional(),
  language: z
    .string()
    .regex(/^ *\p{L}[\p{L}\p{M}\p{N} ()_-]{0,39}$/u, 'It must be a tag such as "fr", or the name of a language')
    .optional(),
  guardrails: z.array(filled).optional(),
  context: z
    .union([z.string(), z.array(passage)], "It must be a text, or a list of texts or { text, source }")
    .optional(),
  citations: z.boolean().optional(),
  history: z.array(z.object({ role: z.enum(["system", "user", "assistant", "tool"]), content: z.string() })).optional(),
  tools: z
    .array(z.object({ name: z.string().regex(/^[\p{L}\p{N}_.-]+$/u, "It must be one word"), parameters: z.object({}) }))
    .refine((tools) => new Set(tools.map(({ name }) => name)).size === tools.length, "Two tools have the same name")
    .optional(),
  tokenizer: having("count").optional(),
  maxInputTokens: z.int().positive().optional(),
  framing: z.strictObject({ message: z.int().min(0), reply: z.int().min(0) }).optional(),
});
