import { documentsOf, type Variables, WhetstoneError, withDefaults } from "@x/core";
import { type Table, tableOfRecords } from "@x/evaluator";
import { type Added, addRows } from "./add.js";
import { correctRow, removeRows } from "./change.js";
import type { DatasetColumns } from "./columns.js";
import {
  checkName,
  type DatasetContext,
  type DatasetVersion,
  type Head,
  kinds,
  notFound,
  standsIn,
  statesOf,
} from "./stored.js";

export interface DatasetInfo {
  readonly name: string;
  /** The latest. */
  readonly version: number;
  readonly inputs: readonly string[];
  /** The oldest first. */
  readonly versions: readonly DatasetVersion[];
}

/** One version of a dataset. The `place` of each record has the row's number, which never changes. */
export interface StoredDataset extends Table, DatasetInfo {
  /** The one that was read. */
  readonly version: number;
}

export interface Datasets {
  /** Adds the rows that are new to the dataset as one version, and makes the dataset if there is none. */
  add(name: string, table: Table, columns?: DatasetColumns): Promise<Added>;
  /** @param ref A name for the latest version, or `name@number`. */
  get(ref: string): Promise<StoredDataset>;
  /** Gives a row's cells new values, and returns the version that has them. */
  correct(name: string, row: number, cells: Variables): Promise<number>;
  /** Returns the version that lacks them. Earlier versions keep them. */
  remove(name: string, rows: readonly number[]): Promise<number>;
  /** The most recently changed first. */
  list(): Promise<DatasetInfo[]>;
  /** Deletes every version. */
  delete(name: string): Promise<void>;
}

const infoOf = (name: string, { inputs, versions }: Head): DatasetInfo => ({
  name,
  version: versions.length,
  inputs,
  versions,
});

export function createDatasets(given: Pick<DatasetContext, "store"> & Partial<DatasetContext>): Datasets {
  const context: DatasetContext = withDefaults({ now: Date.now }, given, ["store"]);
  const { documents } = context.store;

  async function headOf(name: string): Promise<Head> {
    const stored = await documents.get<Head>(kinds.dataset, name);
    if (stored) return stored.body;
    throw notFound(name);
  }

  return {
    add: async (name, table, columns = {}) => addRows(context, checkName(name), table, columns),
    correct: async (name, row, cells) => correctRow(context, checkName(name), row, cells),
    remove: async (name, rows) => removeRows(context, checkName(name), rows),
    async get(ref) {
      const [, named = "", number] = /^(.*?)(?:@(\d+))?$/s.exec(ref) ?? [];
      const name = checkName(named);
      const info = infoOf(name, await headOf(name));
      const version = Number(number ?? info.version);
      if (version < 1 || version > info.version) {
        throw new WhetstoneError(
          "NOT_FOUND",
          `The dataset "${name}" has the versions 1 to ${info.version}, and no ${version}.`,
        );
      }
      const file = `dataset:${name}@${version}`;
      const states = (await statesOf(context, name)).filter(standsIn(version));
      const records = states.map(({ row, values }) => ({ values, place: { file, row } }));
      return {
        ...(records.length > 0 ? tableOfRecords(records, file) : { file, columns: [], records, warnings: [] }),
        ...info,
        version,
      };
    },
    async list() {
      const found: DatasetInfo[] = [];
      for await (const { id, body } of documentsOf<Head>(documents, { kind: kinds.dataset }))
        found.push(infoOf(id, body));
      return found;
    },
    async delete(named) {
      const name = checkName(named);
      const known = await documents.get(kinds.dataset, name);
      await documents.write([{ kind: kinds.dataset, id: name, at: 0 }]);
      if ((await documents.remove({ kind: kinds.row, group: name })) === 0 && !known) throw notFound(name);
    },
  };
}
