// These describe a prompt. The full check, with its better messages, is `definePrompt`.
import type {
  AddOn,
  Examples,
  Message,
  ModelSettings,
  Override,
  Prompt,
  PromptContext,
  PromptFields,
  Tool,
} from "@x/core";
import { reasoningEfforts } from "@x/core";
import * as z from "zod";
import { count, fields, type Shape, sent, taken } from "./common.js";

const word = z.string().min(1);
const words = z.union([word, z.array(word)]).optional();
const role = z.enum(["system", "user", "assistant"]);
const section = z
  .union([
    z.strictObject({
      role,
      content: z.string(),
      name: word.optional(),
      frozen: z.boolean().optional(),
      included: z.array(z.strictObject({ name: word, id: word, ref: word.optional() })).optional(),
    }),
    z.strictObject({ slot: word }),
  ])
  .meta({ id: "Section" });
const include = z.strictObject({ include: word, role: role.optional(), name: word.optional() });
const shownCall = z.strictObject({
  name: word,
  arguments: fields,
  result: z.unknown().optional(),
  parallel: z.literal(true).optional(),
});
const pool = z.array(z.strictObject({ input: fields, output: z.string(), toolCalls: z.array(shownCall).optional() }));
const examples = taken<Examples>("Examples", {
  pool,
  nearest: z
    .strictObject({
      retriever: word,
      count: z.int().min(0),
      shortlist: z.int().min(1).optional(),
      weight: z.number().min(0).optional(),
    } satisfies Shape<NonNullable<Examples["nearest"]>>)
    .optional(),
  references: z.array(z.strictObject({ id: word, at: count })).optional(),
});
export const settings = taken<ModelSettings>("ModelSettings", {
  temperature: z.number().min(0).optional(),
  topP: z.number().gt(0).max(1).optional(),
  maxTokens: z.int().min(1).optional(),
  stop: z.array(word).optional(),
  seed: z.int().optional(),
  reasoningEffort: z.enum(reasoningEfforts).optional(),
  labels: z.array(z.string()).optional(),
  labelBias: z.record(z.string(), z.number()).optional(),
  headers: z.record(z.string(), z.string()).optional(),
  extraBody: fields.optional(),
});
export const tool = taken<Tool>("Tool", { name: word, description: z.string().optional(), parameters: fields });
const strategy = z.strictObject({
  name: z.enum(["simple", "cot", "multi_hop", "self_consistent", "step_back", "least_to_most", "react"]),
  samples: count.optional(),
  steps: count.optional(),
  language: word.optional(),
  persona: word.optional(),
  audience: word.optional(),
  guardrails: z.array(word).optional(),
});
const match = { model: word.optional(), family: words, tier: words };
const override = taken<Override>("Override", {
  ...match,
  name: word,
  system: z.string().optional(),
  user: word.optional(),
  sections: z.array(section).optional(),
  examples: examples.optional(),
  settings: settings.optional(),
  strategy: strategy.optional(),
});
const equals = z.union([z.string(), z.number(), z.boolean()]).optional();
const addOn = taken<AddOn>("AddOn", {
  name: word,
  when: z.strictObject({ ...match, variable: word.optional(), equals, contains: words }).optional(),
  role: z.enum(["system", "user"]).optional(),
  content: word,
});
const shape = {
  syntax: z.enum(["double", "single", "dotprompt", "jinja"]),
  sections: z.array(section),
  examples: examples.optional(),
  settings: settings.optional(),
  tools: z.array(tool).optional(),
  inputSchema: fields.optional(),
  outputSchema: fields.optional(),
  fieldOrder: z
    .record(z.string(), z.array(z.string()))
    .optional()
    .describe("Worked out from the order of the fields in outputSchema and tools. A value that is sent is not used."),
  variants: z.strictObject({ overrides: z.array(override).optional(), addOns: z.array(addOn).optional() }).optional(),
  strategy: strategy.optional(),
  context: taken<PromptContext>("PromptContext", {
    variable: word.optional(),
    maxTokens: count,
    maxChunks: count.optional(),
    order: z.enum(["best-first", "best-last", "edges", "given"]).optional(),
    citations: z.boolean().optional(),
  }).optional(),
  roles: z.record(word, word).optional(),
  servedBy: word.optional(),
  dotprompt: z
    .strictObject({
      variables: z.array(z.string()),
      optional: z.array(z.string()),
      defaults: fields,
      partials: z.record(z.string(), z.string()),
    })
    .optional(),
} satisfies Shape<Omit<Prompt, "includes">>;

export const prompt = sent<Omit<Prompt, "includes">>("Prompt", shape);

const parts = z.array(z.union([section, include])).optional();
const promptFields = taken<Omit<PromptFields, "includes">>("PromptFields", {
  ...shape,
  syntax: shape.syntax.optional(),
  template: z.string().optional(),
  system: z.string().optional(),
  sections: parts,
  messages: parts,
  examples: z.union([examples, pool]).optional(),
});

export const promptInput = z
  .union([word, promptFields], "It must be a text, or a prompt's fields")
  .describe("A text, or an object with exactly one of template, messages and sections.");

export const toolCall = z.object({
  id: z.string(),
  name: z.string(),
  arguments: z.unknown(),
  signature: z.string().optional(),
});
export const message = sent<Message>("Message", {
  role: z.enum(["system", "user", "assistant", "tool"]),
  content: z.string(),
  toolCalls: z.array(toolCall).optional(),
  toolCallId: z.string().optional(),
});
