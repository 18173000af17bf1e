import { type Prompt, WhetstoneError } from "@x/core";
import { chain, forSection, requireOpenSection } from "../chain.js";
import type { Optimizer } from "../search.js";
import { auto } from "./auto.js";
import { compress } from "./compress.js";
import { tuneContext } from "./context.js";
import { cotDistillation } from "./cot-distillation/cot-distillation.js";
import type { Trace } from "./cot-distillation/traces.js";
import { fewShot, knnFewShot } from "./few-shot.js";
import { gepa } from "./gepa/gepa.js";
import { instructions } from "./instructions.js";
import { metaPrompt } from "./meta-prompt/meta-prompt.js";
import { mipro } from "./mipro/mipro.js";
import { prefpo } from "./prefpo/prefpo.js";
import { sectionHints } from "./section-hints/section-hints.js";

/** What some of the named optimisers need. */
export interface OptimizerSettings {
  /** The prompt to be improved. With it, a section that it lacks is refused at once and not when its turn comes. */
  readonly prompt?: Prompt;
  /** For `compress`: the loss of score that counts as no worse. */
  readonly margin?: number;
  /** For `prefpo`: what a good answer is like. */
  readonly criteria?: string;
  /** For `cot-distillation`: recorded runs, none of them of a validation or holdout row. */
  readonly traces?: readonly Trace[];
  /** Further optimisers by name. Each is made only if it is named. */
  readonly others?: Readonly<Record<string, () => Optimizer>>;
}

const optimizers = new Map<string, (settings: OptimizerSettings) => Optimizer>([
  ["auto", auto],
  ["instructions", instructions],
  ["few-shot", fewShot],
  ["knn-few-shot", knnFewShot],
  ["gepa", () => gepa()],
  ["compress", compress],
  ["context", tuneContext],
  ["mipro", () => mipro()],
  ["prefpo", ({ criteria }) => prefpo({ criteria })],
  ["meta-prompt", () => metaPrompt()],
  ["meta-prompt:iterative", () => metaPrompt({ strategy: "iterative" })],
  ["meta-prompt:analytical", () => metaPrompt({ strategy: "analytical" })],
  ["meta-prompt:creative", () => metaPrompt({ strategy: "creative" })],
  ["cot-distillation", ({ traces }) => cotDistillation({ traces })],
  ["section-hints", () => sectionHints()],
]);

/** The optimiser that `--optimizer NAME,...` means. Several names make a chain, and `SECTION=NAME` rewrites one section. */
export function optimizerNamed(names: string, settings: OptimizerSettings = {}): Optimizer {
  const known = new Map([...optimizers, ...Object.entries(settings.others ?? {})]);
  return chain(
    ...names.split(",").map((step) => {
      const at = step.lastIndexOf("=");
      const name = step.slice(at + 1).trim();
      const optimizer = known.get(name)?.(settings);
      if (!optimizer) {
        throw new WhetstoneError("INVALID_ARGUMENT", `There is no optimiser "${name}".`, {
          hint: `Choose from: ${[...known.keys()].join(", ")}.`,
        });
      }
      if (at === -1) return optimizer;
      const section = step.slice(0, at).trim();
      if (settings.prompt) requireOpenSection(settings.prompt, section);
      return forSection(section, optimizer);
    }),
  );
}
