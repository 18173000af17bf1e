import { hashOf, isSlot, type Prompt, WhetstoneError } from "@x/core";
import type { Registry } from "../registry.js";
import { ifNotFound } from "./compare.js";

/** A version that was taken from users without a move of the label, as a rollout's candidate is. */
export interface RolledBack {
  readonly name: string;
  readonly label: string;
  /** Its id. */
  readonly version: string;
  /** Milliseconds since 1970. */
  readonly at: number;
}

/**
 * Refuses `wanted` if it would bring back a part that a rollback took away from the label, and that no later move
 * has served again.
 */
export async function refuseRolledBack(
  registry: Registry,
  { name, label, wanted }: { name: string; label: string; wanted: Prompt },
  elsewhere: readonly RolledBack[],
): Promise<void> {
  const moves = (await registry.history(name, label).catch(ifNotFound)) ?? [];
  const servedId = moves[0]?.to;
  if (servedId === undefined) return;
  const isServedAfter = (count: number, id: string) => moves.slice(0, count).some(({ to }) => to === id);
  const withdrawn = [
    ...moves.flatMap(({ rollback, from }, at) => (rollback && from && !isServedAfter(at, from) ? from : [])),
    ...elsewhere
      .filter((each) => each.name === name && each.label === label)
      .filter(({ version, at }) => !moves.some((move) => move.to === version && move.at >= at))
      .map(({ version }) => version),
  ];
  const served = partsOf((await registry.get({ name, id: servedId })).prompt);
  const added = partsOf(wanted).filter((part) => !served.includes(part));
  for (const id of withdrawn) {
    const { prompt, number } = await registry.get({ name, id });
    const parts = partsOf(prompt);
    // Where the version brought several changes, mending any one of them may be the fix.
    const blamed = parts.filter((part) => !served.includes(part));
    if (blamed.length === 0 || !blamed.every((part) => added.includes(part))) continue;
    throw new WhetstoneError("CONFLICT", `This would serve again what was rolled back in ${name}@${number}.`, {
      hint: `Revert or mend the file. If the rollback was a mistake, promote ${name}@${number} first.`,
    });
  }
}

/** A hash of what the prompt's own file says, and one of the text of each prompt that it includes. */
function partsOf({ sections, ...rest }: Prompt): string[] {
  const sourceOf = (section: Prompt["sections"][number]) => (isSlot(section) ? undefined : section.included?.[0]?.name);
  const included = [...new Set(sections.flatMap((section) => sourceOf(section) ?? []))].map((name) =>
    sections.flatMap((section) => (!isSlot(section) && sourceOf(section) === name ? section.content : [])),
  );
  return [{ ...rest, sections: sections.filter((section) => !sourceOf(section)) }, ...included].map((part) =>
    hashOf(part),
  );
}
