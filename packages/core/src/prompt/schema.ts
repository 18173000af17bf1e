import * as z from "zod";
import { reasoningEfforts, storedFieldFault, storedHeaderFault } from "../request-extras.js";

// z.record would drop a key named "__proto__", which a column may be called.
const record = z.custom<Record<string, unknown>>(
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
  "Invalid input: expected an object",
);
export const slot = z.strictObject({ slot: z.string().min(1) });
const pin = z.strictObject({
  name: z.string().min(1),
  id: z.string().regex(/^[\da-f]{64}$/),
  ref: z.string().min(1).optional(),
});
export const text = z.strictObject({
  role: z.enum(["system", "user", "assistant"]),
  content: z.string(),
  name: z.string().min(1).optional(),
  frozen: z.boolean().optional(),
  included: z.array(pin).min(1).optional(),
});
export const include = z.strictObject({
  include: z.string().min(1),
  role: text.shape.role.optional(),
  name: text.shape.name,
});
const shownCall = z.strictObject({
  name: z.string().min(1),
  arguments: record,
  result: z.unknown().optional(),
  parallel: z.literal(true).optional(),
});
export const pool = z.array(
  z.strictObject({ input: record, output: z.string(), toolCalls: z.array(shownCall).min(1).optional() }),
);
export const examples = z.strictObject({
  pool,
  nearest: z
    .strictObject({
      retriever: z.string().min(1),
      count: z.int().min(0),
      shortlist: z.int().positive().optional(),
      weight: z.number().min(0).optional(),
    })
    .refine(({ count, shortlist }) => count > 0 || shortlist, {
      path: ["count"],
      message: "It must be 1 or more, unless there is a shortlist",
    })
    .optional(),
  references: z
    .array(z.strictObject({ id: pin.shape.id, at: z.int().min(0) }))
    .min(1)
    .optional(),
});
const refusing =
  (faultOf: (name: string, value: unknown) => string | undefined) =>
  (entries: Record<string, unknown>, context: z.RefinementCtx) => {
    for (const [name, value] of Object.entries(entries)) {
      const message = faultOf(name, value);
      if (message) context.addIssue({ code: "custom", message, path: [name] });
    }
  };
const settings = z.strictObject({
  temperature: z.number().min(0).optional(),
  topP: z.number().gt(0).max(1).optional(),
  maxTokens: z.int().positive().optional(),
  stop: z.array(z.string().min(1)).optional(),
  seed: z.int().optional(),
  reasoningEffort: z.enum(reasoningEfforts).optional(),
  labels: z
    .array(z.string("A label must be a text, so put it in quotes").min(1, "A label is empty").max(255))
    .min(1)
    .max(1000)
    .refine((all) => new Set(all).size === all.length, "A label is listed twice")
    .optional(),
  labelBias: record
    .refine((all) => Object.values(all).every(Number.isFinite), "Each label needs a number")
    .pipe(z.custom<Record<string, number>>())
    .optional(),
  headers: record.superRefine(refusing(storedHeaderFault)).pipe(z.custom<Record<string, string>>()).optional(),
  extraBody: record.superRefine(refusing(storedFieldFault)).optional(),
});
const filled = z.string().regex(/\S/, "It must not be blank");
const repeats = z.int().min(1).max(100).optional();
const voice = {
  language: filled.optional(),
  persona: filled.optional(),
  audience: filled.optional(),
  guardrails: z.array(filled).min(1).optional(),
};
const strategy = z.discriminatedUnion(
  "name",
  [
    z.strictObject({ name: z.enum(["simple", "cot"]), ...voice }),
    z.strictObject({ name: z.literal("self_consistent"), samples: repeats, ...voice }),
    z.strictObject({ name: z.enum(["multi_hop", "step_back", "least_to_most", "react"]), steps: repeats, ...voice }),
  ],
  "A stored strategy is { name } with one of simple, cot, multi_hop, self_consistent, step_back, least_to_most and react",
);
const context = z.strictObject({
  variable: filled.optional(),
  maxTokens: z.int().min(32),
  maxChunks: z.int().min(1).optional(),
  order: z.enum(["best-first", "best-last", "edges", "given"]).optional(),
  citations: z.boolean().optional(),
});
const words = z.union([filled, z.array(filled).min(1)], "It must be a text or a list of texts").optional();
const match = z.strictObject({ model: filled.optional(), family: words, tier: words });
const override = match.extend({
  name: filled,
  system: z.string().optional(),
  user: filled.optional(),
  sections: z.array(z.union([slot, text])).optional(),
  examples: examples.omit({ references: true }).optional(),
  settings: settings.optional(),
  strategy: strategy.optional(),
});
const equals = z.union([z.string(), z.number(), z.boolean()]).optional();
const addOn = z.strictObject({
  name: filled,
  when: match.extend({ variable: filled.optional(), equals, contains: words }).optional(),
  role: z.enum(["system", "user"]).optional(),
  content: filled,
});
const variants = z.strictObject({ overrides: z.array(override).optional(), addOns: z.array(addOn).optional() });
export const fields = z.strictObject({
  syntax: z.enum(["double", "single", "dotprompt", "jinja"]).optional(),
  template: z.string().optional(),
  system: z.string().optional(),
  messages: z.array(z.unknown()).optional(),
  sections: z.array(z.unknown()).optional(),
  examples: z.unknown().optional(),
  settings: settings.optional(),
  variants: variants.optional(),
  strategy: strategy.optional(),
  tools: z
    .array(z.strictObject({ name: z.string().min(1), description: z.string().optional(), parameters: record }))
    .optional(),
  inputSchema: record.optional(),
  outputSchema: record.optional(),
  fieldOrder: record.optional(),
  context: context.optional(),
  roles: z.record(filled, filled).optional(),
  servedBy: filled.max(1000).optional(),
  dotprompt: z
    .strictObject({
      variables: z.array(z.string()),
      optional: z.array(z.string()),
      defaults: record,
      partials: z.record(z.string(), z.string()),
    })
    .optional(),
  includes: z.array(include.extend({ at: z.int().min(0).optional() })).optional(),
});
