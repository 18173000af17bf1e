import { complaintIn, isWhetstoneError, WhetstoneError } from "@x/core";
import { quoted } from "./data/table.js";
import { labelsOf } from "./labels.js";
import type { Row } from "./row.js";
import type { Scorer } from "./scorers/scorer.js";
import { asSet, noSuchScore, ownerOf } from "./scorers/scorer-set.js";
import { labelMeasures } from "./summary/label-scores.js";

/**
 * Throws, before anything is spent, for a row that a scorer cannot score, and for a name that no score will have.
 * The further scores of a scorer that does not declare them are known only once it has run.
 */
export function checkNames(
  scorer: Scorer,
  rows: readonly Row[],
  wanted: { scores?: readonly string[]; gated?: readonly string[] } = {},
): void {
  const { members, primary, names } = asSet(scorer);
  const known = new Set(Object.keys(members));
  const lacking: Row[] = [];
  for (const row of Object.values(members).some((member) => member.names) ? rows : []) {
    const own = atRow(row, () => names({ expected: row.expected ?? "", columns: row.columns }));
    for (const name of own) known.add(name);
    if (!own.includes(primary) && complaintIn(row.columns) === undefined) lacking.push(row);
  }
  if (lacking[0] && known.has(primary)) {
    throw new WhetstoneError(
      "INVALID_DATA",
      `${lacking.length} of the ${rows.length} rows, this one first, have no score ${quoted([primary])}, so it cannot decide.`,
      {
        place: lacking[0].place,
        hint: "Give it a gate instead. For a field, write null where it should be absent.",
      },
    );
  }
  const { scores = [], gated = [] } = wanted;
  const measures = gated.length > 0 && labelsOf(rows) ? labelMeasures : [];
  for (const name of [primary, ...scores, ...gated.filter((each) => !measures.some((measure) => measure === each))]) {
    const owner = ownerOf(members, name);
    const mayHave = owner !== undefined && !members[owner]?.names && /^(file:|$)/.test(members[owner]?.id ?? "");
    if (!known.has(name) && !mayHave) throw noSuchScore(name, [...known, ...measures]);
  }
}

/** Gives an error of `read` the row's place. */
export function atRow<T>({ place }: Row, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!isWhetstoneError(error)) throw error;
    throw new WhetstoneError(error.code, error.problem, { place: { ...place, ...error.place }, hint: error.hint });
  }
}
