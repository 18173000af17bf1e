import { definePrompt, hashOf, type Prompt, type PromptInput, WhetstoneError } from "@x/core";
import { requireCounts, requireScoreRange } from "../common/limits.js";

export interface Assessment {
  /** From 0 to 1. */
  readonly score: number;
  /** Words for `improve`. */
  readonly feedback?: string;
}

/** One entry of the history. The original is iteration 0; a rejected prompt has no score. */
export interface Iteration extends Partial<Assessment> {
  readonly iteration: number;
  readonly prompt: Prompt;
  readonly rejected?: string;
}

export interface IterateOptions {
  evaluate(prompt: Prompt): number | Assessment | Promise<number | Assessment>;
  /** Makes the next prompt from the best so far, or returns nothing to stop. */
  improve(
    prompt: Prompt,
    state: Assessment & { readonly history: readonly Iteration[] },
  ): PromptInput | undefined | Promise<PromptInput | undefined>;
  /** Default: 10. */
  readonly maxIterations?: number;
  /** Default: 1. */
  readonly targetScore?: number;
  /** Stops after this many iterations in a row that gain no more than `minGain`. Default: 3. */
  readonly patience?: number;
  /** Default: 0. */
  readonly minGain?: number;
  readonly onIteration?: (iteration: Iteration) => void;
  readonly signal?: AbortSignal;
}

export interface Iterated extends Assessment {
  /** The best prompt by `evaluate`. It was chosen by that score, so the score is no proof. */
  readonly prompt: Prompt;
  readonly history: readonly Iteration[];
  readonly stopped: "target" | "converged" | "max-iterations" | "no-proposal";
}

export function checkLimits({ maxIterations, patience, targetScore, minGain }: Partial<IterateOptions>): void {
  requireCounts({ maxIterations, patience });
  requireScoreRange({ targetScore, minGain });
}

export interface Hooks {
  /** Why a prompt must not be evaluated. */
  objection(prompt: Prompt, iteration: number): string | undefined;
  onBest?(prompt: Prompt, iteration: number): void;
}

export async function loop(original: Prompt, options: IterateOptions, hooks: Hooks): Promise<Iterated> {
  const { maxIterations = 10, targetScore = 1, patience = 3, minGain = 0, signal } = options;
  const history: Iteration[] = [];
  const record = (entry: Iteration) => {
    history.push(entry);
    options.onIteration?.(entry);
  };
  const seen = new Set([hashOf(original)]);
  signal?.throwIfAborted();
  let best = { prompt: original, ...assessment(await options.evaluate(original)) };
  record({ iteration: 0, ...best });

  for (let iteration = 1, stale = 0; ; iteration++) {
    if (best.score >= targetScore) return { ...best, history, stopped: "target" };
    if (stale >= patience) return { ...best, history, stopped: "converged" };
    if (iteration > maxIterations) return { ...best, history, stopped: "max-iterations" };
    signal?.throwIfAborted();
    const next = await options.improve(best.prompt, { score: best.score, feedback: best.feedback, history });
    if (next === undefined) return { ...best, history, stopped: "no-proposal" };

    const prompt = definePrompt(next);
    const rejected = seen.has(hashOf(prompt)) ? "it was proposed before" : hooks.objection(prompt, iteration);
    seen.add(hashOf(prompt));
    stale++;
    if (rejected) {
      record({ iteration, prompt, rejected });
      continue;
    }
    const found = { prompt, ...assessment(await options.evaluate(prompt)) };
    record({ iteration, ...found });
    if (found.score - best.score > minGain) stale = 0;
    if (found.score <= best.score) continue;
    best = found;
    hooks.onBest?.(prompt, iteration);
  }
}

function assessment(result: number | Assessment): Assessment {
  const { score, feedback }: Partial<Assessment> = typeof result === "number" ? { score: result } : (result ?? {});
  if (typeof score === "number" && score >= 0 && score <= 1) return { score, feedback };
  throw new WhetstoneError("INVALID_ARGUMENT", `\`evaluate\` gave the score ${score}.`, {
    hint: "It must return a number from 0 to 1, or { score, feedback }.",
  });
}
