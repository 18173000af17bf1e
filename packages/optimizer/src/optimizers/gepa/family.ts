import type { Random } from "@x/core";
import type { Proposal } from "../../search.js";

/** A candidate that passed its minibatch. */
export interface Member extends Proposal {
  readonly parents: readonly Member[];
  /** Its scores on the validation rows that the front is kept on. */
  readonly scores: readonly (number | undefined)[];
  /** Its estimated gain over the first member. */
  readonly gain: number;
}

/**
 * A child that passed its minibatch is likelier to help than to harm, and a few rows say little against that. So the
 * gain measured on them is drawn towards a small one, as if `rows` more rows had shown it.
 */
const prior = { gain: 0.03, rows: 24 };

/** The gain over the first member of a child with these `scores`. */
export function estimateGain(parent: Member, scores: Member["scores"]): number {
  const { sum, rows } = difference(scores, parent.scores);
  return parent.gain + (sum + prior.gain * prior.rows) / (rows + prior.rows);
}

/** The sum of `a - b` over the rows that both have a score for. */
export function difference(a: Member["scores"], b: Member["scores"]): { sum: number; rows: number } {
  const differences = a.flatMap((score, at) => (score === undefined || b[at] === undefined ? [] : score - b[at]));
  return { sum: differences.reduce((sum, each) => sum + each, 0), rows: differences.length };
}

export function ranked(family: readonly Member[]): Member[] {
  return family.toSorted((a, b) => b.gain - a.gain);
}

/** Each member that is best on some row, with the number of rows it leads. One that leads nowhere alone is dropped. */
export function paretoFront(family: readonly Member[]): Map<Member, number> {
  const rows = Math.max(...family.map((member) => member.scores.length));
  const leaders = Array.from({ length: rows }, (_, row) => {
    const top = Math.max(...family.map((member) => member.scores[row] ?? -1));
    return new Set(family.filter((member) => member.scores[row] === top));
  });
  for (const member of ranked(family).reverse()) {
    if (leaders.some((tied) => tied.size === 1 && tied.has(member))) continue;
    for (const tied of leaders) tied.delete(member);
  }
  const front = new Map<Member, number>();
  for (const member of leaders.flatMap((tied) => [...tied])) front.set(member, (front.get(member) ?? 0) + 1);
  return front;
}

/** A member of the front, in proportion to the rows it leads. */
export function drawFromFront(family: readonly Member[], random: Random): Member | undefined {
  const tickets = [...paretoFront(family)].flatMap(([member, rows]) => Array<Member>(rows).fill(member));
  return tickets[Math.floor(random() * tickets.length)];
}

/** `member` and all that it descends from, the nearest first. */
export function lineage(member: Member): Member[] {
  const found = new Set([member]);
  for (const each of found) for (const parent of each.parents) found.add(parent);
  return [...found];
}
