import { asText, canonicalJson, type Variables, WhetstoneError } from "@x/core";
import { findColumn, firstValuesColumn } from "@x/evaluator";
import { commit, type DatasetContext, notFound, type RowState, standsIn } from "./stored.js";

function currentOf(name: string, states: readonly RowState[], version: number, row: number): RowState {
  const found = states.find((state) => state.row === row && standsIn(version)(state));
  if (found) return found;
  throw new WhetstoneError("NOT_FOUND", `The dataset "${name}" has no row ${row}.`);
}

export async function correctRow(
  context: DatasetContext,
  name: string,
  row: number,
  cells: Variables,
): Promise<number> {
  const made = await commit(context, name, (head, states, version) => {
    if (!head) throw notFound(name);
    const old = currentOf(name, states, version, row);
    const columns = [...new Set(["expected", ...states.flatMap(({ values }) => Object.keys(values))])].filter(
      (column) => !column.startsWith("whetstone_"),
    );
    const changed = Object.entries(cells).flatMap(([given, value]) => {
      const column = findColumn({ columns }, given);
      if (column !== undefined)
        return asText(value) === asText(old.values[column] ?? "") ? [] : [[column, value] as const];
      throw new WhetstoneError("MISSING_COLUMN", `The dataset "${name}" has no column "${given}" to correct.`, {
        hint: `Its columns are ${columns.map((each) => JSON.stringify(each)).join(", ")}.`,
      });
    });
    // An earlier correction has kept earlier values, and those stay.
    const earlier = old.values[firstValuesColumn];
    const replaced = changed
      .filter(([column]) => column !== "expected")
      .map(([column]) => [column, old.values[column] ?? ""]);
    const first = {
      ...Object.fromEntries(replaced),
      ...(typeof earlier === "string" ? JSON.parse(earlier || "{}") : (earlier ?? {})),
    };
    const values = {
      ...old.values,
      ...Object.fromEntries(changed),
      ...(canonicalJson(first) !== "{}" && { [firstValuesColumn]: first }),
    };
    const next =
      changed.length > 0
        ? [
            { ...old, until: version },
            { row, values, from: version },
          ]
        : [];
    return { states: next, inputs: head.inputs, change: `Corrected row ${row}.` };
  });
  return made.version;
}

export async function removeRows(context: DatasetContext, name: string, rows: readonly number[]): Promise<number> {
  const made = await commit(context, name, (head, states, version) => {
    if (!head) throw notFound(name);
    const ended = [...new Set(rows)].map((row) => ({ ...currentOf(name, states, version, row), until: version }));
    const change =
      ended.length > 5 ? `Removed ${ended.length} rows.` : `Removed row ${ended.map(({ row }) => row).join(", ")}.`;
    return { states: ended, inputs: head.inputs, change };
  });
  return made.version;
}
