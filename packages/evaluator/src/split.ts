import { describePlace, hashOf, WhetstoneError } from "@x/core";
import { familyOf, linkCopies } from "./copies/link-copies.js";
import { type Row, unitOf } from "./row.js";

/** Each part is in the order of its rows' hashes, so a prefix is a fair sample however the file was sorted. */
export interface Split {
  readonly train: readonly Row[];
  readonly validation: readonly Row[];
  readonly holdout: readonly Row[];
  /** Rows that are used nowhere, because a copy of theirs, exact or near, is on the other side of the holdout's edge. */
  readonly leftOut: readonly Row[];
}

type Part = "train" | "validation" | "holdout";

/**
 * Splits rows 40/20/40 into train, validation and holdout by a hash of their input or group. No seed enters it, and
 * a row's own hash alone says whether it may be in the holdout or in the search: adding rows or running again moves
 * no row from one to the other. With a `holdout` of your own, the rest splits 70/30.
 */
export function splitRows(rows: readonly Row[], { holdout: given }: { holdout?: readonly Row[] } = {}): Split {
  if (given) refuseOverlap(rows, given);
  const linked = linkCopies([...rows, ...(given ?? [])]);
  const placed = linked.map((row, at) => ({ row, own: at < rows.length ? partOf(row, !!given) : "holdout" }));

  // Copies go where their original goes, so that messages split 40/20/40 however often each is there.
  // Groups and a given holdout stay whole, so there the copy in the latest part decides.
  const homes = new Map<string, Part>();
  for (const part of ["train", "validation", "holdout"] as const) {
    for (const { row, own } of placed) {
      if (own === part && (given || row.group !== undefined || !row.original)) homes.set(familyOf(row), part);
    }
  }
  const parts: Record<keyof Split, Row[]> = { train: [], validation: [], holdout: [], leftOut: [] };
  for (const { row, own } of placed) {
    const home = homes.get(familyOf(row)) as Part;
    parts[(home === "holdout") === (own === "holdout") ? home : "leftOut"].push(row);
  }
  return {
    train: inHashOrder(parts.train),
    validation: inHashOrder(parts.validation),
    holdout: inHashOrder(parts.holdout),
    leftOut: parts.leftOut,
  };
}

function partOf(row: Row, holdoutGiven: boolean): Part {
  const point = Number.parseInt(hashOfUnit(row).slice(0, 8), 16) / 2 ** 32;
  if (point < 0.4 && !holdoutGiven) return "holdout";
  return point >= 0.3 && point < 0.6 ? "validation" : "train";
}

/** By the row's own key or group, and never its original's, which new rows can change. */
function hashOfUnit({ key, group }: Row): string {
  return group === undefined ? key : hashOf(unitOf({ key, group }));
}

function inHashOrder(rows: readonly Row[]): Row[] {
  // The first eight digits chose the part; the order comes from the others.
  const ranked = rows.map((row) => ({ row, rank: hashOfUnit(row).slice(8) + row.key + (row.expected ?? "") }));
  return ranked.sort((a, b) => (a.rank < b.rank ? -1 : Number(a.rank > b.rank))).map(({ row }) => row);
}

/**
 * Independently collected sets share a few common phrases in another case or spacing; those are left out of training.
 * An exact copy, a shared group or more than a few twins mean that the holdout is not independent.
 */
function refuseOverlap(rows: readonly Row[], holdout: readonly Row[]): void {
  const byKey = new Map(rows.map((row) => [row.key, row]));
  const byUnit = new Map(rows.map((row) => [unitOf(row), row]));
  const exact = new Set(rows.map((row) => JSON.stringify(row.input)));
  const twinOf = (row: Row) => byKey.get(row.key) ?? byUnit.get(unitOf(row));
  const shared = holdout.filter(twinOf);
  const copied = shared.find((row) => exact.has(JSON.stringify(row.input)) || (row.group && byUnit.has(unitOf(row))));
  const first = copied ?? (shared.length > 0.03 * holdout.length ? shared[0] : undefined);
  if (!first) return;
  const twin = describePlace(twinOf(first)?.place ?? {});
  throw new WhetstoneError("HOLDOUT_OVERLAP", `This holdout row has the same input or group as ${twin}.`, {
    place: first.place,
    hint: `The data shares ${shared.length} of the holdout's ${holdout.length} rows; remove them from one of the two.`,
  });
}
