import { type Prompt, WhetstoneError } from "@x/core";
import { chain, forSection, requireOpenSection } from "../chain.js";
import type { Optimizer } from "../search.js";
import { auto } from "./auto.js";
import { compress } from "./compress.js";
import { fewShot, knnFewShot } from "./few-shot.js";
import { gepa } from "./gepa/gepa.js";
import { instructions } from "./instructions.js";

/** What some of the named optimisers need. */
export interface OptimizerSettings {
  /** The prompt to be improved. With it, a section that it lacks is refused at once and not when its turn comes. */
  readonly prompt?: Prompt;
  /** For `compress`: the loss of score that counts as no worse. */
  readonly margin?: number;
}

const optimizers = new Map<string, (settings: OptimizerSettings) => Optimizer>([
  ["auto", auto],
  ["instructions", instructions],
  ["few-shot", fewShot],
  ["knn-few-shot", knnFewShot],
  ["gepa", () => gepa()],
  ["compress", compress],
]);

/** The optimiser that `--optimizer NAME,...` means. Several names make a chain, and `SECTION=NAME` rewrites one section. */
export function optimizerNamed(names: string, settings: OptimizerSettings = {}): Optimizer {
  return chain(
    ...names.split(",").map((step) => {
      const at = step.lastIndexOf("=");
      const name = step.slice(at + 1).trim();
      const optimizer = optimizers.get(name)?.(settings);
      if (!optimizer) {
        throw new WhetstoneError("INVALID_ARGUMENT", `There is no optimiser "${name}".`, {
          hint: `Choose from: ${[...optimizers.keys()].join(", ")}.`,
        });
      }
      if (at === -1) return optimizer;
      const section = step.slice(0, at).trim();
      if (settings.prompt) requireOpenSection(settings.prompt, section);
      return forSection(section, optimizer);
    }),
  );
}
