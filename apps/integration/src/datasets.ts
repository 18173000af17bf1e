import { counted, variablesOf, WhetstoneError } from "@x/core";
import { type Added, checkTable, type DatasetCheck, type DatasetColumns, type Datasets } from "@x/datasets";
import { newDataFile, type Table, tableOf } from "@x/evaluator";
import { type DataSource, loadTable } from "@x/improve";
import { type FeedbackContext, feedbackMembers } from "./feedback/members.js";
import { preferredRows, type RecordedContext } from "./judging/recorded.js";

export interface DatasetMembers extends Omit<Datasets, "add"> {
  /** Adds the rows of a file, records, or a prompt's feedback or judgments that are new to the dataset, and makes it if need be. */
  add(
    name: string,
    data: DataSource | { readonly feedback: string } | { readonly judgments: string },
    columns?: DatasetColumns,
  ): Promise<Added & Pick<Table, "warnings">>;
  /** Writes a version to a new .jsonl, .csv or .json file, and counts its rows. */
  export(ref: string, file: string): Promise<number>;
  /** Finds conflicting answers, typos in labels and rows that may be mislabelled, in a file, records or `dataset:NAME`. */
  check(data: DataSource, columns?: DatasetColumns): Promise<DatasetCheck & Pick<Table, "warnings">>;
}

/** The stored dataset that `dataset:NAME` or `dataset:NAME@NUMBER` means. Any other source stays as it is. */
export async function withStored<Source>(datasets: Pick<Datasets, "get">, source: Source) {
  if (typeof source !== "string" || !source.startsWith("dataset:")) return source;
  const found = await datasets.get(source.slice("dataset:".length));
  if (found.records.length > 0) return found;
  throw new WhetstoneError("TOO_FEW_ROWS", "There are no rows.", { place: { file: found.file } });
}

export function datasetMembers(
  context: FeedbackContext & RecordedContext & { readonly datasets: Datasets },
): DatasetMembers {
  const { datasets, registry } = context;
  async function tableIn(data: DataSource, { inputs = [], expected = "expected" }: DatasetColumns) {
    return loadTable({ warn() {} }, await withStored(datasets, data), { columns: [...inputs, expected] });
  }
  return {
    ...datasets,
    async add(name, data, columns = {}) {
      if (typeof data !== "string" && "judgments" in data) {
        const { table, inputs } = await preferredRows(context, data.judgments);
        return { ...(await datasets.add(name, table, { inputs: columns.inputs ?? inputs })), warnings: [] };
      }
      if (typeof data === "string" || !("feedback" in data)) {
        const table = await tableIn(data, columns);
        return { ...(await datasets.add(name, table, columns)), warnings: table.warnings };
      }
      const { rows, incomplete } = await feedbackMembers(context).exportFeedback(data.feedback);
      if (rows.length === 0)
        throw new WhetstoneError(
          "TOO_FEW_ROWS",
          `"${data.feedback}" has no correction, approval or complaint to make a row of.`,
        );
      const { prompt } = await registry.get(data.feedback);
      const added = await datasets.add(name, tableOf(rows.toReversed()), {
        inputs: columns.inputs ?? variablesOf(prompt),
      });
      return {
        ...added,
        warnings:
          incomplete > 0 ? [`Left out ${counted(incomplete, "record")} with no answer or a missing variable.`] : [],
      };
    },
    async export(ref, file) {
      const write = await newDataFile(file);
      const { records } = await datasets.get(ref);
      await write(records.map(({ values }) => values));
      return records.length;
    },
    async check(data, columns = {}) {
      const table = await tableIn(data, columns);
      const inputs = columns.inputs ?? ("inputs" in table ? (table.inputs as string[]) : undefined);
      return { ...checkTable(table, { ...columns, inputs }), warnings: table.warnings };
    },
  };
}
