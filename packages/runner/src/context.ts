import {
  chunksVariable,
  lookUp,
  type ModelRequest,
  type Prompt,
  type Renderer,
  type Variables,
  WhetstoneError,
} from "@x/core";
import { jsonOf } from "@x/formats";
import { buildContext, type ChunkInput, checkCitations, type Source } from "@x/rag";

const encoder = new TextEncoder();
const tokenizer = { count: (text: string) => Math.ceil(encoder.encode(text).length / 4) };
/** It stands outside the prompt's sections, where no optimiser can drop it for a better score. */
const citing = "Cite the passages that you use, as in [Source 1].";

const sources = new WeakMap<ModelRequest, readonly Source[]>();

/** A cell of a data file holds a list as JSON. Any other text is one chunk. */
function chunksIn(value: unknown, field: string): ChunkInput[] {
  const list = typeof value === "string" && value.trimStart().startsWith("[") ? jsonOf(value) : value;
  if (Array.isArray(list)) return list;
  if (typeof value === "string" && /^\s*\[\s*["'“‘{]/.test(value)) {
    throw new WhetstoneError("INVALID_DATA", "These chunks begin like a list, and are not JSON.", {
      place: { field },
      hint: "Write the list with straight double quotes, and check that it was not cut off.",
    });
  }
  return (value === "" || value === null ? [] : [value]) as ChunkInput[];
}

function withText(prompt: Prompt, variables: Variables): { variables: Variables; shown?: readonly Source[] } {
  const name = chunksVariable(prompt);
  const value = name && lookUp(variables, name);
  // Rendering says which value is missing.
  if (!prompt.context || !name || value === undefined) return { variables };
  const { variable: _, citations = false, ...options } = prompt.context;
  const asked = { ...options, citations, tokenizer, chunks: chunksIn(value, name) };
  const whole = buildContext(asked);
  // A part of the best chunk is worth more than an empty context.
  const { text, sources: shown } = whole.sources.length > 0 ? whole : buildContext({ ...asked, overflow: "truncate" });
  return { variables: { ...variables, [name]: citations ? `${text}\n\n${citing}` : text }, shown };
}

/** The examples with their chunks as text, like the input that they stand for. */
export function examplesOf(prompt: Prompt): Prompt["examples"] {
  const { examples, context } = prompt;
  if (!examples || !context) return examples;
  return {
    ...examples,
    pool: examples.pool.map((each) => ({ ...each, input: withText(prompt, each.input).variables })),
  };
}

export function withContext(prompt: Prompt, render: Renderer): Renderer {
  if (!prompt.context) return render;
  return async (given, options) => {
    const { variables, shown } = withText(prompt, given);
    const request = await render(variables, options);
    if (shown) sources.set(request, shown);
    return request;
  };
}

/** The passages that a runner put into a request, where the prompt has a `context`. */
export const sourcesOf = (request: ModelRequest): readonly Source[] | undefined => sources.get(request);

export interface Grounding {
  /** The passages that the model was shown, in their order. */
  readonly sources: readonly (Pick<Source, "number" | "id" | "text"> & { readonly cited: boolean })[];
  /** The numbers that the answer cites and that were not shown, or that it gives another source's name. */
  readonly badCitations: readonly number[];
}

export function groundingOf({ context }: Pick<Prompt, "context">, shown: readonly Source[], answer: string): Grounding {
  const { citations, unused } = checkCitations(context?.citations ? answer : "", shown);
  return {
    sources: shown.map(({ number, id, text }) => ({ number, id, text, cited: !unused.includes(number) })),
    badCitations: citations.filter(({ status }) => status !== "valid").map(({ number }) => number),
  };
}

export function withoutCitations(answer: string): string {
  const spans = [...new Map(checkCitations(answer, []).citations.map(({ start, end }) => [start, end]))];
  return spans.reduceRight((text, [start, end]) => text.slice(0, start).trimEnd() + text.slice(end), answer).trim();
}

export const badCitationText = (numbers: readonly number[]) =>
  `The answer cites a source that it was not given: ${[...new Set(numbers)].slice(0, 20).join(", ")}.`;
