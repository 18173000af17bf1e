import {
  canonicalJson,
  type Example,
  type ExampleRecord,
  inputVariables,
  lookUp,
  type Prompt,
  type Variables,
} from "@x/core";
import { normalizeInput, type Row } from "@x/evaluator";
import { type FeedbackEntry, holdExamples, type ResolvedExamples, resolveExamples } from "@x/feedback";
import type { Context } from "../context.js";

const resolutions = new WeakMap<Prompt, ResolvedExamples>();

/** The prompt as it is rendered. Nothing is remembered between calls, so an erasure takes effect at once. */
export async function withHeldExamples({ store }: Context, stored: Prompt): Promise<Prompt> {
  const resolved = await resolveExamples(store.feedback, stored);
  resolutions.set(resolved.prompt, resolved);
  return resolved.prompt;
}

/** What `withHeldExamples` put into a prompt. */
export function heldIn(prompt: Prompt): Omit<ResolvedExamples, "prompt"> {
  return resolutions.get(prompt) ?? { held: [], missing: 0 };
}

export const missingExamples = (count: number) =>
  `${count} of a prompt's examples were erased or are not in this store.`;

interface Origins {
  readonly baseline: Prompt;
  readonly rows: readonly Row[];
  readonly feedbackOf: (columns: Variables) => FeedbackEntry | undefined;
}

/**
 * A candidate as it is stored. An example is traced by its input, since an optimiser may give a user's input an
 * answer of the model's own.
 */
export function withReferences({ store }: Context, candidate: Prompt, origins: Origins): Promise<Prompt> {
  if (!candidate.examples) return Promise.resolve(candidate);
  const names = inputVariables(candidate);
  const textOf = (input: Variables) => canonicalJson(names.map((name) => lookUp(input, name)));
  /** From the closest match to the loosest, so that of two users who wrote nearly the same, the right one is found. */
  const keysOf = ({ input, output }: Example) => [
    `solved ${textOf(input)}${output}`,
    `asked ${textOf(input)}`,
    `alike ${normalizeInput(textOf(input))}`,
  ];

  const kept = new Map<string, ExampleRecord | undefined>();
  const whole = ({ input, output }: Example) => canonicalJson([input, output]);
  for (const example of origins.baseline.examples?.pool ?? []) kept.set(whole(example), undefined);
  for (const record of heldIn(origins.baseline).held) kept.set(whole(record), record);

  const sources = new Map<string, FeedbackEntry>();
  for (const { input, expected = "", columns } of origins.rows) {
    const feedback = origins.feedbackOf(columns);
    if (feedback) for (const key of keysOf({ input, output: expected })) sources.set(key, feedback);
  }
  return holdExamples(store.feedback, candidate, (example) =>
    kept.has(whole(example))
      ? kept.get(whole(example))
      : keysOf(example)
          .map((key) => sources.get(key))
          .find(Boolean),
  );
}
