import { describePlace, hashOf, WhetstoneError } from "@x/core";
import { type Row, unitOf } from "./row.js";

/** Each part is in the order of its rows' hashes, so a prefix is a fair sample however the file was sorted. */
export interface Split {
  readonly train: readonly Row[];
  readonly validation: readonly Row[];
  readonly holdout: readonly Row[];
  /** Rows kept from the optimiser because the holdout has the same input. */
  readonly leftOut: readonly Row[];
}

/**
 * Splits rows 40/20/40 into train, validation and holdout by a hash of their input or group. No seed enters it:
 * adding rows or running again moves no row across. With a `holdout` of your own, the rest splits 70/30.
 */
export function splitRows(rows: readonly Row[], { holdout: given }: { holdout?: readonly Row[] } = {}): Split {
  const parts = { train: [] as Row[], validation: [] as Row[], holdout: given ? [...given] : [] };
  for (const row of rows) {
    const point = Number.parseInt(hashOfUnit(row).slice(0, 8), 16) / 2 ** 32;
    if (point < 0.4 && !given) parts.holdout.push(row);
    else if (point >= 0.3 && point < 0.6) parts.validation.push(row);
    else parts.train.push(row);
  }
  if (given) refuseOverlap(rows, given);

  const held = new Set(parts.holdout.map((row) => row.key));
  const validation = parts.validation.filter((row) => !held.has(row.key));
  const validated = new Set(validation.map((row) => row.key));
  // One input can sit in two groups. A copy in training would give its answer away, so it joins its twin.
  const train = parts.train.filter((row) => !held.has(row.key));
  return {
    train: inHashOrder(train.filter((row) => !validated.has(row.key))),
    validation: inHashOrder([...validation, ...train.filter((row) => validated.has(row.key))]),
    holdout: inHashOrder(parts.holdout),
    leftOut: [...parts.train, ...parts.validation].filter((row) => held.has(row.key)),
  };
}

function hashOfUnit(row: Row): string {
  return row.group === undefined ? row.key : hashOf(unitOf(row));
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
