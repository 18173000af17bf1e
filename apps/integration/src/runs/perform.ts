import { comparePrompts } from "../compare-prompts.js";
import type { Context } from "../context.js";
import { evaluatePrompt } from "../evaluate-prompt.js";
import { improve } from "../improve/improve.js";
import type { ImproveOptions } from "../improve/options.js";
import { scorerWithoutFiles } from "../scorers.js";
import type { Hooked } from "./hooks.js";
import type { Records } from "./input.js";
import type { Outcome } from "./outcome.js";
import type { Order } from "./record.js";

type Given = Hooked<Pick<ImproveOptions, "signal" | "onProgress"> & { data: Records; holdout?: Records }>;

/** The share of a queued improvement's calls that its plan leaves for those that a worker's death wastes. */
const spareShare = 0.05;

/** Does what a request says. Its scorer is made here, where no file can be named, and never passed on as a text. */
export async function perform(
  context: Context,
  request: Order["request"],
  given: Given,
  improving = improve,
): Promise<Outcome> {
  const { prompt, budget } = request;
  const scorer = request.scorer === undefined ? undefined : await scorerWithoutFiles(context, request.scorer);
  const options = { ...request, ...given, scorer };
  if (options.kind === "evaluate") return evaluatePrompt(context, prompt, options);
  if (options.kind === "compare") return comparePrompts(context, [prompt, options.candidate], options);
  const calls = budget?.calls && Math.ceil(budget.calls * (1 - spareShare));
  return improving(context, prompt, { ...options, budget: { ...budget, calls } });
}
