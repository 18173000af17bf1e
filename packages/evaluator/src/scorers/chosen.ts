import { WhetstoneError } from "@x/core";
import { scorerNamed, scorersNamed } from "./named.js";
import type { Scorer } from "./scorer.js";

export interface ChosenScorers {
  readonly scorer?: string | Scorer;
  readonly scorers?: readonly (string | Scorer)[] | Readonly<Record<string, string | Scorer>>;
}

/** Stands for the data's assertions among the scorers that were named, until the data is read. */
const unreadAssertions: Scorer = Object.assign(
  () => {
    throw new WhetstoneError("INVALID_ARGUMENT", 'The scorer "assertions" needs rows that have some.');
  },
  { id: "assertions" },
);

/** The scorers that a run's options name, or `undefined` where they name none. */
export async function namedScorers({ scorer, scorers }: ChosenScorers, sources: Parameters<typeof scorersNamed>[1]) {
  if (scorer !== undefined && scorers !== undefined)
    throw new WhetstoneError("INVALID_ARGUMENT", "Give scorer or scorers, and not both.");
  const given = scorers ?? scorer;
  if (given === undefined) return undefined;
  const isList = typeof given !== "object" || Array.isArray(given);
  const list = (isList ? [given].flat() : Object.values(given)) as (string | Scorer)[];
  if (list.length === 0) throw new WhetstoneError("INVALID_ARGUMENT", "The list of scorers is empty.");
  if (isList)
    return scorersNamed(
      list.map((each) => (each === "assertions" ? unreadAssertions : each)),
      sources,
    );
  const made = await Promise.all(list.map((each) => (typeof each === "string" ? scorerNamed(each, sources) : each)));
  return Object.fromEntries(Object.keys(given).map((name, at) => [name, made[at] as Scorer]));
}
