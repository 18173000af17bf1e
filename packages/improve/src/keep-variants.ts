import { definePrompt, forModel, hashOf, type Override, type Prompt, WhetstoneError } from "@x/core";
import type { Row } from "@x/evaluator";
import type { Run } from "./run.js";

export function variesByModel(prompt: Prompt, run: Run): boolean {
  return forModel(prompt, run.model.id) !== prompt;
}

/** An override holds its examples itself, where erasing a user would not reach them. */
export function requireErasable(stored: Prompt, run: Run, rows: readonly Row[]): void {
  if (!variesByModel(stored, run)) return;
  if (!stored.examples?.references && !rows.some((row) => row.fromUser?.shareable)) return;
  throw new WhetstoneError(
    "INVALID_ARGUMENT",
    "A prompt with variants by model cannot take examples from users' feedback, which could then not be erased from it.",
    { hint: "Improve a prompt without variants, or use rows and examples that did not come from feedback." },
  );
}

/**
 * `stored` with what the search changed as the override of exactly `model`. That model then gets `winner`, and every
 * other one, on which nothing was proven, gets what it got before.
 */
export function withWinner(stored: Prompt, model: string, winner: Prompt): Prompt {
  const before = forModel(stored, model);
  const changed = (field: keyof Prompt) => hashOf([before[field]]) !== hashOf([winner[field]]);
  const { overrides = [], addOns } = stored.variants ?? {};
  const own = overrides.find((override) => override.model === model);
  const layer: Override = {
    name: `improved for ${model}`,
    ...own,
    model,
    ...(changed("sections") && { sections: winner.sections, system: undefined, user: undefined }),
    ...(changed("examples") && { examples: winner.examples ?? { pool: [] } }),
    ...(changed("settings") && { settings: winner.settings ?? {} }),
    ...(changed("strategy") && { strategy: winner.strategy ?? { name: "simple" } }),
  };
  const other = (["syntax", "tools", "inputSchema", "outputSchema", "variants"] as const).find(changed);
  const variants = { overrides: [...overrides.filter((override) => override !== own), layer], addOns };
  const whole = other ? undefined : definePrompt({ ...stored, variants });
  if (whole && hashOf(forModel(whole, model)) === hashOf(winner)) return whole;
  throw new WhetstoneError("INVALID_PROMPT", `The optimiser changed "${other}", which cannot differ by model.`, {
    hint: "Have it change only sections, examples, settings and strategy. Every answer so far is kept.",
  });
}
