import { WhetstoneError } from "@x/core";
import { chain } from "../chain.js";
import type { Optimizer } from "../search.js";
import { auto } from "./auto.js";
import { fewShot, knnFewShot } from "./few-shot.js";
import { instructions } from "./instructions.js";

const optimizers = new Map<string, Optimizer>([
  ["auto", auto],
  ["instructions", instructions],
  ["few-shot", fewShot],
  ["knn-few-shot", knnFewShot],
]);

/** The optimiser that `--optimizer NAME,...` means; several names make a chain. */
export function optimizerNamed(names: string): Optimizer {
  return chain(
    ...names.split(",").map((name) => {
      const optimizer = optimizers.get(name.trim());
      if (optimizer) return optimizer;
      throw new WhetstoneError("INVALID_ARGUMENT", `There is no optimiser "${name}".`, {
        hint: `Choose from: ${[...optimizers.keys()].join(", ")}.`,
      });
    }),
  );
}
