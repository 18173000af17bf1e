import { counted, findByIds, limits, WhetstoneError } from "@x/core";
import type { Table } from "@x/evaluator";
import { hasAssertions } from "@x/evaluator";
import { feedbackIdOf } from "@x/feedback";
import { type DatasetColumns, identityOf, standardTable } from "./columns.js";
import { commit, type DatasetContext, type RowState } from "./stored.js";

export interface Added {
  readonly name: string;
  /** Where nothing was added, the version that there was. */
  readonly version: number;
  readonly inputs: readonly string[];
  readonly added: number;
  /** Rows that the dataset has, or had before they were corrected or removed. */
  readonly known: number;
  /** Rows whose feedback was erased, or is in another store. */
  readonly erased: number;
}

export async function addRows(
  context: DatasetContext,
  name: string,
  given: Table,
  columns: DatasetColumns,
): Promise<Added> {
  const { feedback } = context.store;
  const named = given.records.flatMap(({ values }) => feedbackIdOf(values) || []);
  const stored = await findByIds(async (page) => (await feedback?.feedback(page)) ?? [], named);

  const {
    states,
    change: _,
    ...result
  } = await commit(context, name, async (head, before, version) => {
    const { table, inputs } = standardTable(given, { ...columns, inputs: head?.inputs ?? columns.inputs });
    if (
      before.some(({ values }) => "expected" in values) &&
      !table.columns.includes("expected") &&
      !hasAssertions(table)
    ) {
      throw new WhetstoneError(
        "MISSING_COLUMN",
        `The rows of "${name}" have answers, and these have no column "expected".`,
        { place: { file: given.file }, hint: "Name the answer column with --expected." },
      );
    }
    const known = new Set(before.flatMap(({ values }) => [identityOf(values, inputs), feedbackIdOf(values) || ""]));
    const kept = table.records.filter(({ values }) => !feedbackIdOf(values) || stored.has(feedbackIdOf(values)));
    const added: RowState[] = [];
    for (const { values } of kept) {
      const [identity, source] = [identityOf(values, inputs), feedbackIdOf(values)];
      if (known.has(identity) || (source && known.has(source))) continue;
      known.add(identity).add(source);
      added.push({ row: (head?.lastRow ?? 0) + added.length + 1, values, from: version });
    }
    if (before.length + added.length > limits.dataRows) {
      throw new WhetstoneError("LIMIT_EXCEEDED", `A dataset may have ${counted(limits.dataRows, "row")}.`);
    }
    const counts = {
      added: added.length,
      known: kept.length - added.length,
      erased: table.records.length - kept.length,
    };
    return { states: added, inputs, change: `Added ${counted(added.length, "row")}.`, ...counts };
  });
  return { name, ...result };
}
