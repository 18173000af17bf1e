import { complaintIn, WhetstoneError } from "@x/core";
import { quoted } from "../data/table.js";
import { checked, idOf, type Score, type Scorer, type ScorerInput, traitsOf } from "./scorer.js";

type RowColumns = Pick<ScorerInput, "expected" | "columns">;

/** Several scorers as one. Its `score` is that of `primary`, and its `scores` are all the others, by their full names. */
export interface ScorerSet extends Scorer {
  readonly members: Readonly<Record<string, Scorer>>;
  /** The name of the score that decides. */
  readonly primary: string;
  /** The member that gives it. */
  readonly deciding: Scorer;
  names(row: RowColumns): string[];
}

/** The member that a score such as `fields.total` belongs to. */
export const ownerOf = (members: ScorerSet["members"], name: string): string | undefined =>
  Object.hasOwn(members, name) ? name : Object.keys(members).find((member) => name.startsWith(`${member}.`));

/** @param primary A member's name, or that of one of its further scores. Default: the last member. */
export function scorerSet(members: ScorerSet["members"], primary = Object.keys(members).at(-1) ?? ""): ScorerSet {
  const entries = Object.entries(members);
  const owner = ownerOf(members, primary);
  const deciding = owner === undefined ? undefined : members[owner];
  if (!deciding) throw noSuchScore(primary, Object.keys(members));

  async function score(input: ScorerInput): Promise<Score> {
    const scores = new Map<string, number>();
    const reasons: string[] = [];
    for (const [name, member] of entries) {
      const result = checked(await member(input), member);
      scores.set(name, result.score);
      // A step that finds no answer in the output gives one 0, which holds for each further score.
      const further = result.scores
        ? Object.entries(result.scores)
        : (member.names?.(input) ?? []).map((key) => [key, result.score] as const);
      for (const [key, value] of further) scores.set(`${name}.${key}`, value);

      if (result.reason && name === owner) reasons.unshift(result.reason);
      else if (result.reason && result.score < 1) reasons.push(`${name}: ${result.reason}`);
    }
    // A complaint has the judge's one score, which stands for any that should decide.
    const decided =
      scores.get(primary) ?? (complaintIn(input.columns) === undefined ? undefined : scores.get(owner ?? ""));
    if (decided === undefined) throw noSuchScore(primary, [...scores.keys()]);
    scores.delete(primary);
    return {
      score: decided,
      reason: reasons.join(" ") || undefined,
      scores: scores.size > 0 ? Object.fromEntries(scores) : undefined,
    };
  }

  return Object.assign(score, traitsOf(Object.values(members)), {
    ...{ members, primary, deciding },
    // Looks are counted by this id, so a further scorer that only reports makes no new look.
    id: owner === primary ? (deciding.id ?? String(deciding)) : `${idOf(deciding)}#${primary.slice(owner?.length)}`,

    names: (row: RowColumns) =>
      entries.flatMap(([name, member]) => [name, ...(member.names?.(row) ?? []).map((key) => `${name}.${key}`)]),
  });
}

const sets = new WeakMap<Scorer, ScorerSet>();

/** A single scorer is a set of one, under its own name. */
export function asSet(scorer: Scorer): ScorerSet {
  if ("members" in scorer) return scorer as ScorerSet;
  const set = sets.get(scorer) ?? scorerSet({ [nameOfScorer(scorer)]: scorer });
  sets.set(scorer, set);
  return set;
}

/** A built-in scorer is named without its argument and the steps before it, and a function of your own as it is declared. */
export function nameOfScorer({ id = "", name }: Scorer): string {
  if (/(^| \| )[\d.]+\*\(/.test(id)) return "blend";
  const last = /^(?:after|match|field|tag|line):/.test(id) ? (id.split(" | ").at(-1) ?? "") : id;
  return /^[\w-]+/.exec(last)?.[0] ?? (name && name !== "scorer" ? name : "score");
}

/** The set with only the members that give `primary` and these scores. */
export function narrowed({ members, primary }: ScorerSet, names: readonly string[]): ScorerSet {
  const needed = [primary, ...names].map((name) => ownerOf(members, name));
  return scorerSet(Object.fromEntries(Object.entries(members).filter(([name]) => needed.includes(name))), primary);
}

export function noSuchScore(name: string, known: readonly string[]): WhetstoneError {
  return new WhetstoneError("INVALID_ARGUMENT", `There is no score ${quoted([name])}.`, {
    hint: `The scores are ${quoted(known)}.`,
  });
}
