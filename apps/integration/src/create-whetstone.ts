import { createRenderer, type Message, type PromptInput, type Variables } from "@x/core";
import { diffPrompts, type Move, type Registry, type Version } from "@x/versioning";
import { type CompareResult, comparePrompts } from "./compare-prompts.js";
import { openContext, type WhetstoneOptions } from "./context.js";
import { type EvaluateResult, evaluatePrompt } from "./evaluate-prompt.js";
import { improve } from "./improve/improve.js";
import type { ImproveOptions, ImproveResult } from "./improve/options.js";
import type { DataRunOptions } from "./run.js";
import { loadPrompt, type PromptSource } from "./sources.js";

export interface MoveOptions {
  /** Default: `production`. */
  readonly label?: string;
  readonly reason?: string;
}

export interface Whetstone {
  /** Everything about stored prompts that has no shortcut here. */
  readonly prompts: Registry;
  /** Stores a version. A string is the prompt's text. */
  commit(
    name: string,
    prompt: PromptInput | { file: string },
    options?: { message?: string; author?: string },
  ): Promise<Version>;
  render(prompt: PromptSource, variables?: Variables): Promise<readonly Message[]>;
  diff(from: PromptSource, to: PromptSource): Promise<string>;
  evaluate(prompt: PromptSource, options: DataRunOptions): Promise<EvaluateResult>;
  compare(baseline: PromptSource, candidate: PromptSource, options: DataRunOptions): Promise<CompareResult>;
  /** Searches for a better prompt, tests it on rows that the search never saw, and stores it. */
  improve(prompt: PromptSource, options: ImproveOptions): Promise<ImproveResult>;
  /** Moves a label to a stored `name`, `name@label` or `name@id`. */
  promote(ref: string, options?: MoveOptions): Promise<Move>;
  /** Moves a label back to where it was before. */
  rollback(name: string, options?: MoveOptions): Promise<Move>;
  close(): Promise<void>;
}

export async function createWhetstone(options: WhetstoneOptions = {}): Promise<Whetstone> {
  const context = await openContext(options);
  const { registry, retrievers, store } = context;
  const promptOf = async (source: PromptSource) => (await loadPrompt(context, source)).prompt;
  return {
    prompts: registry,
    async commit(name, prompt, details) {
      return registry.commit(name, typeof prompt === "string" ? prompt : await promptOf(prompt), details);
    },
    async render(source, variables = {}) {
      const renderer = await createRenderer(await promptOf(source), { retrievers });
      return (await renderer(variables)).messages;
    },
    diff: async (from, to) => diffPrompts(await promptOf(from), await promptOf(to)),
    evaluate: (source, run) => evaluatePrompt(context, source, run),
    compare: (baseline, candidate, run) => comparePrompts(context, [baseline, candidate], run),
    improve: (source, run) => improve(context, source, run),
    async promote(ref, { label = "production", reason } = {}) {
      const { name, id } = await registry.get(ref);
      const move = await registry.setLabel(name, label, id, { reason });
      if (label === "production") await registry.fastForward(name, id);
      return move;
    },
    rollback: (name, move) => registry.rollback(name, move),
    async close() {
      if (store !== options.db) await store.close();
    },
  };
}
