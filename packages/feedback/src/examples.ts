import {
  definePrompt,
  type Example,
  type ExampleRecord,
  type FeedbackRecord,
  type FeedbackStore,
  hashOf,
  type Prompt,
  WhetstoneError,
} from "@x/core";
import { seal } from "./checksum.js";
import { byId } from "./read.js";

export interface ResolvedExamples {
  /** With the examples in the place of their references. It is for rendering: never store it. */
  readonly prompt: Prompt;
  readonly held: readonly ExampleRecord[];
  /** References whose example has been erased, or was never in this store. */
  readonly missing: number;
}

export async function resolveExamples(store: FeedbackStore, prompt: Prompt): Promise<ResolvedExamples> {
  if (!prompt.examples?.references) return { prompt, held: [], missing: 0 };
  const { references, pool: own, nearest } = prompt.examples;
  const records = await byId(
    (page) => store.examples(page),
    references.map(({ id }) => id),
  );
  const places: (Example | undefined)[] = [...own];
  for (const { id, at } of references) {
    const record = records.get(id);
    places.splice(at, 0, record && { input: record.input, output: record.output, toolCalls: record.toolCalls });
  }
  const pool = places.filter((example) => example !== undefined);
  return {
    prompt: definePrompt({ ...prompt, examples: { pool, nearest } }),
    held: [...records.values()],
    missing: places.length - pool.length,
  };
}

/**
 * Stores the examples that came from feedback, exactly as the prompt shows them, and returns the prompt with
 * references in their place. `sourceOf` gives an example's feedback, or its record if it is held already.
 */
export async function holdExamples(
  store: FeedbackStore,
  prompt: Prompt,
  sourceOf: (example: Example) => FeedbackRecord | ExampleRecord | undefined,
): Promise<Prompt> {
  const shown = prompt.examples?.pool ?? [];
  const records = shown.map((example) => {
    const source = sourceOf(example);
    if (!source || "feedbackId" in source) return source;
    // The id stays in the version for good. The checksum, which is erased, keeps it from confirming a guess at the text.
    return seal({ id: hashOf([source.checksum, example]), at: source.at, feedbackId: source.id, ...example });
  });
  const references = records.flatMap((record, at) => (record ? { id: record.id, at } : []));
  if (references.length === 0) return prompt;
  await store.add({ examples: records.filter((record) => record !== undefined) });
  const pool = shown.filter((_, at) => !records[at]);
  const stored = definePrompt({ ...prompt, examples: { ...prompt.examples, pool, references } });
  const { missing } = await resolveExamples(store, stored);
  if (missing === 0) return stored;
  throw new WhetstoneError("CONFLICT", `The feedback behind ${missing} of the examples was deleted meanwhile.`, {
    hint: "Run it again, and those rows are left out.",
  });
}
