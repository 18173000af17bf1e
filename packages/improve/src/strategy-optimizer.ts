import { definePrompt, isSlot, type ModelSettings, type Prompt, type PromptStrategy, WhetstoneError } from "@x/core";
import { callsPerRow } from "@x/evaluator";
import type { Optimizer } from "@x/optimizer";
import type { Run } from "./run.js";

/** The cheapest first, since a tie goes to the earlier. `react` is absent: a stored prompt has no tools that can be run. */
const tried: readonly PromptStrategy[] = [
  { name: "simple" },
  { name: "cot" },
  { name: "step_back", steps: 1 },
  { name: "self_consistent", samples: 5 },
  { name: "least_to_most", steps: 3 },
  { name: "multi_hop", steps: 3 },
];

/** What a limit that was set for a bare answer is raised by. */
export const reasoningTokens = 512;

/** The most calls that a row of any candidate takes. */
export function dearestRow(run: Run): number {
  return Math.max(...tried.map((strategy) => callsPerRow(run, { strategy })));
}

/** Races the best prompt under each strategy. It refuses, when made, a prompt that none could run. */
export function strategyOptimizer(run: Run, prompt: Prompt): Optimizer {
  const last = prompt.sections.at(-1);
  const obstacle =
    (run.task && "a task of your own") ||
    (prompt.tools && "a prompt with tools") ||
    (prompt.outputSchema && "a prompt with an output schema") ||
    (prompt.settings?.labels && "a prompt that is held to labels") ||
    (!prompt.dotprompt && last && !isSlot(last) && last.role !== "user" && "a prompt that ends in no user message");
  if (obstacle) {
    throw new WhetstoneError("INVALID_ARGUMENT", `The optimiser "strategy" cannot work with ${obstacle}.`, {
      hint: "Choose another optimiser.",
    });
  }
  return async (search) => {
    const { best } = search;
    const proposals = tried
      .filter(({ name }) => name !== (best.strategy?.name ?? "simple"))
      .map((strategy) => ({ prompt: under(strategy, best), origin: `strategy ${strategy.name}` }));
    await search.challenge(proposals);
  };
}

function under(strategy: PromptStrategy, prompt: Prompt): Prompt {
  const { language, persona, audience, guardrails } = prompt.strategy ?? {};
  const voice = { language, persona, audience, guardrails };
  if (strategy.name === "simple") return definePrompt({ ...prompt, strategy: { ...strategy, ...voice } });
  const { stop: _, ...settings }: ModelSettings = prompt.settings ?? {};
  return definePrompt({
    ...prompt,
    strategy: { ...strategy, ...voice },
    // A stop or a limit that suits a bare answer would end the reasoning, and at temperature 0 all samples are one.
    settings: {
      ...settings,
      maxTokens: settings.maxTokens && settings.maxTokens + (prompt.strategy ? 0 : reasoningTokens),
      temperature: strategy.name === "self_consistent" ? settings.temperature || 0.7 : settings.temperature,
    },
  });
}
