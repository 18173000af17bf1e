import {
  canonicalJson,
  type Example,
  type ExampleRecord,
  inputVariables,
  lookUp,
  type Prompt,
  type Store,
  type Variables,
  WhetstoneError,
} from "@x/core";
import { normalizeInput, type Row } from "@x/evaluator";
import { type FeedbackEntry, holdExamples, type ResolvedExamples, resolveExamples } from "@x/feedback";
import { createRegistry } from "@x/versioning";

const resolutions = new WeakMap<Prompt, ResolvedExamples>();

/** The prompt as it is rendered. Nothing is remembered between calls, so an erasure takes effect at once. */
export async function withHeldExamples({ store }: { store: Pick<Store, "feedback"> }, stored: Prompt): Promise<Prompt> {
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

/** Refuses a prompt whose examples are in another store. One whose examples were erased in this store may be committed again. */
export async function requireOwnExamples({ feedback, prompts }: Store, name: string, prompt: Prompt): Promise<void> {
  const references = prompt.examples?.references;
  if (!references || (await resolveExamples(feedback, prompt)).held.length > 0) return;
  const registry = createRegistry({ store: prompts });
  for (const { id } of await prompts.versions(name)) {
    const known = (await registry.get({ name, id })).prompt.examples?.references ?? [];
    if (known.some((each) => references.some((reference) => reference.id === each.id))) return;
  }
  throw new WhetstoneError(
    "NOT_FOUND",
    `Its ${references.length} examples are references to feedback that is not in this store.`,
    {
      place: { field: "examples.references" },
      hint: "Bring them along with whetstone export and import, or take the references out and test the prompt without them.",
    },
  );
}

interface Origins {
  readonly baseline: Prompt;
  readonly rows: readonly Row[];
  readonly feedbackOf: (columns: Variables) => FeedbackEntry | undefined;
}

/**
 * A candidate as it is stored. An example is traced by its input, since an optimiser may give a user's input an
 * answer of the model's own.
 */
export function withReferences(
  { store }: { store: Pick<Store, "feedback"> },
  candidate: Prompt,
  origins: Origins,
): Promise<Prompt> {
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
  const whole = ({ input, output, toolCalls }: Example) => canonicalJson([input, output, toolCalls]);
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
