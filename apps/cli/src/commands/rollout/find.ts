import { isWhetstoneError, type Rollout, type RolloutState, WhetstoneError } from "@x/core";
import type { Whetstone } from "@x/integration";

/** The rollout with this id, else the newest one of this prompt in the first of `states` that has any. */
export async function findRollout(
  { rollouts, prompts }: Whetstone,
  target: string,
  states: readonly (RolloutState | undefined)[],
): Promise<Rollout> {
  try {
    return await rollouts.get(target);
  } catch (error) {
    if (!isWhetstoneError(error, "NOT_FOUND")) throw error;
  }
  for (const state of states) {
    const { items, next } = await rollouts.list({ name: target, state, limit: 1 });
    if (state === "proposed" && next) {
      throw new WhetstoneError("INVALID_ARGUMENT", `"${target}" has several proposals.`, {
        hint: "Give an id; whetstone rollout status lists them.",
      });
    }
    if (items[0]) return items[0];
    // A set's rollout is listed under the prompt that it was started for.
    for (const { name } of (await prompts.setsOf(target)).flat()) {
      const [rollout] = (await rollouts.list({ name, state, limit: 1 })).items;
      if (rollout?.beside?.some((each) => each.name === target)) return rollout;
    }
  }
  const kind = states.includes(undefined) ? "" : `${states.join(" or ")} `;
  throw new WhetstoneError("NOT_FOUND", `"${target}" is no rollout's id, and no prompt with a ${kind}rollout.`, {
    hint: "whetstone rollout status lists them.",
  });
}
