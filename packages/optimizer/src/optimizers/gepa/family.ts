import type { Random } from "@x/core";
import type { Proposal } from "../../search.js";

/** A candidate that passed its minibatch. */
export interface Member extends Proposal {
  readonly parents: readonly Member[];
  /** Its scores on the validation rows that the front is kept on; none until it is put on the front. */
  scores: readonly (number | undefined)[];
}

/** Each minibatch that a line has passed is evidence too, which a few validation rows should not simply overrule. */
const creditPerGeneration = 0.02;

/** The members that have scores, the most promising first. */
export function ranked(family: readonly Member[]): Member[] {
  const mean = ({ scores }: Member) => scores.reduce<number>((sum, score) => sum + (score ?? 0), 0) / scores.length;
  const promise = (member: Member) => mean(member) + creditPerGeneration * lineage(member).length;
  return family.filter((member) => member.scores.length > 0).sort((a, b) => promise(b) - promise(a));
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
