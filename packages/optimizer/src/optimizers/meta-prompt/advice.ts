import { failureIn, type Model, WhetstoneError } from "@x/core";
import { builtInCategories, type RankedFailure, rankFailures } from "../section-hints/categories.js";
import { analysisRequest, type Findings, suggestionsRequest, tally } from "./request.js";

export interface AdviceOptions extends Findings {
  /** Without one, the advice comes from templates. */
  readonly model?: Model;
  readonly signal?: AbortSignal;
}

export interface Advice {
  readonly source: "model" | "template";
  /** On template advice: a sentence to show beside it, which says that no model wrote it. */
  readonly note?: string;
}

const fromTemplate = {
  source: "template",
  note: "No model was given: this is template advice, chosen by counting kinds of mistakes.",
} as const;

/** Says what patterns the mistakes have. One call with a model, whose failure is thrown. */
export async function analyzeFailures(options: AdviceOptions): Promise<Advice & { readonly analysis: string }> {
  const { model, results, signal } = options;
  if (model) return { source: "model", analysis: await answer(model, analysisRequest(options), signal) };
  const counts = ranked(options).map(({ name, count }) => `${name}: ${count}`);
  return { ...fromTemplate, analysis: [tally(results), ...counts].join("\n") };
}

/** Suggests changes to the instruction, the most useful first. One call with a model, whose failure is thrown. */
export async function suggestImprovements(
  options: AdviceOptions,
): Promise<Advice & { readonly suggestions: readonly string[] }> {
  const { model, instruction, signal } = options;
  if (model) {
    const lines = (await answer(model, suggestionsRequest(options), signal)).split("\n");
    const suggestions = lines.map((line) => line.replace(/^\s*(?:[-*•]|\d+[.)])\s+/, "").trim()).filter(Boolean);
    return { source: "model", suggestions };
  }
  const suggestions = ranked(options)
    .filter(({ hint }) => !instruction.includes(hint))
    .map(({ name, count, hint }) => `Add "${hint}" (${name}: ${count})`);
  return { ...fromTemplate, suggestions };
}

function ranked({ results }: Findings): RankedFailure[] {
  return rankFailures(results, builtInCategories(results.map(({ row }) => row)));
}

async function answer(model: Model, content: string, signal?: AbortSignal): Promise<string> {
  const reply = await model.generate({ messages: [{ role: "user", content }], wholeReply: true }, { signal });
  const failure = failureIn(reply);
  if (failure) throw failure;
  const isCut = reply.finishReason === "length";
  if (reply.text.trim() && !isCut) return reply.text.trim();
  throw new WhetstoneError(
    "MODEL_FAILED",
    `${model.id} gave ${isCut ? "an answer that was cut off" : "an empty answer"}.`,
    {
      hint: "Try again, or leave out `model` for template advice.",
    },
  );
}
