import { definePrompt, type Prompt, type PromptInput, WhetstoneError } from "@x/core";
import { createGuard } from "../../guard.js";
import { meanOf } from "../../race.js";
import type { Optimizer } from "../../search.js";
import { affords, clamp } from "../common/limits.js";
import { probe } from "../common/probe.js";
import { targetOf } from "../common/target.js";
import { rewrite } from "../meta-prompt/meta-prompt.js";
import { checkLimits, type Iterated, type IterateOptions, loop } from "./loop.js";

/** Improves a prompt with your own two functions. It needs no model and no rows. */
export async function iteratePrompt(prompt: PromptInput, options: IterateOptions): Promise<Iterated> {
  checkLimits(options);
  if (typeof options.evaluate !== "function" || typeof options.improve !== "function") {
    throw new WhetstoneError("INVALID_ARGUMENT", "iteratePrompt needs the functions `evaluate` and `improve`.");
  }
  const original = definePrompt(prompt);
  const objection = createGuard({ original, train: [], validation: [], maxLength: Infinity });
  return loop(original, options, { objection: (candidate) => objection(candidate) });
}

const rowsToLearnFrom = 4;

/** The same loop within a search: `evaluate` defaults to the validation score, and `improve` to a model's rewrite. */
export function iterate(options: Partial<IterateOptions> = {}): Optimizer {
  checkLimits(options);
  return async (search) => {
    const { best: original, callsLeft } = search;
    const improving = options.improve ? 0 : rowsToLearnFrom + 1;
    const share = callsLeft / ((options.maxIterations ?? 10) + 1) - improving;
    const rows = options.evaluate ? 0 : clamp(share, 8, search.validationRows);
    if (!affords(search, "iterate", 2 * rows + improving)) return;
    const proposal = (prompt: Prompt, iteration: number) => ({ prompt, origin: `iterate: iteration ${iteration}` });

    const validate = async (prompt: Prompt) =>
      Math.max(0, meanOf(await search.validate({ prompt, origin: "iterate" }, rows)));
    const improve: IterateOptions["improve"] = async (prompt, state) => {
      if (search.callsLeft < rows + improving) return undefined;
      if (options.improve) return options.improve(prompt, state);
      const target = targetOf(search, "iterate");
      if (!target) return undefined;
      const findings = { instruction: target.text, results: await probe(search, rowsToLearnFrom) };
      const text = await rewrite(search, findings, "iterative", { analysis: state.feedback });
      return text === undefined ? undefined : target.withText(text);
    };

    const { history, stopped } = await loop(
      original,
      { ...options, evaluate: options.evaluate ?? validate, improve },
      {
        objection(prompt, iteration) {
          if (search.section !== undefined && beside(prompt, search.section) !== beside(original, search.section))
            return `it changed more than the section "${search.section}"`;
          return search.admit(proposal(prompt, iteration))
            ? undefined
            : "it breaks a rule of the search, or is not new";
        },
        onBest: (prompt, iteration) => search.accept(proposal(prompt, iteration)),
      },
    );
    if (history.slice(1).some(({ score }) => score !== undefined)) return;
    const why =
      stopped === "target" ? "the target score is met already" : (history[1]?.rejected ?? "none was proposed");
    search.warn(`iterate evaluated no new prompt: ${why}.`);
  };
}

function beside(prompt: Prompt, name: string): string {
  const sections = prompt.sections.map((each) => ("name" in each && each.name === name ? name : each));
  return JSON.stringify({ ...prompt, sections });
}
