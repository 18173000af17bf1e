import {
  type Clock,
  type DocumentChange,
  datasetRowKind,
  documentsOf,
  limits,
  type Store,
  type Variables,
  WhetstoneError,
} from "@x/core";
import { feedbackIdOf } from "@x/feedback";

export interface DatasetContext {
  /** Without `feedback`, rows that came from it cannot be added, since they could not be erased. */
  readonly store: Pick<Store, "documents"> & Partial<Pick<Store, "feedback">>;
  readonly now: Clock;
}

export const kinds = { dataset: "dataset", row: datasetRowKind } as const;

export interface DatasetVersion {
  readonly version: number;
  readonly at: number;
  /** What made it, in words that quote no row. */
  readonly change: string;
}

export interface Head {
  /** The columns that make a row's input. */
  readonly inputs: readonly string[];
  /** The highest number that a row has had. */
  readonly lastRow: number;
  /** The oldest first. */
  readonly versions: readonly DatasetVersion[];
}

/** A row as it stood from one version until another. Each is a document of its own, so that it can be erased alone. */
export interface RowState {
  readonly row: number;
  readonly values: Variables;
  readonly from: number;
  readonly until?: number;
}

export function checkName(given: string): string {
  const name = String(given).normalize("NFC");
  if (name.length <= limits.nameLength && /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_/-]*$/u.test(name)) return name;
  throw new WhetstoneError("INVALID_ARGUMENT", `${JSON.stringify(name.slice(0, 80))} is no name for a dataset.`, {
    hint: "Use letters, digits, hyphens, underscores and slashes.",
  });
}

export function notFound(name: string): WhetstoneError {
  return new WhetstoneError("NOT_FOUND", `There is no dataset "${name}".`, {
    hint: '"whetstone dataset list" shows those that there are.',
  });
}

/** Every state of every row, by rising number. */
export async function statesOf({ store }: DatasetContext, name: string): Promise<RowState[]> {
  const states: RowState[] = [];
  for await (const { body } of documentsOf<RowState>(store.documents, { kind: kinds.row, group: name }))
    states.push(body);
  return states.reverse();
}

export const standsIn =
  (version: number) =>
  ({ from, until = Infinity }: RowState) =>
    from <= version && version < until;

export interface Revision {
  /** The states that begin or end with the new version. With none, no version is made. */
  readonly states: readonly RowState[];
  readonly change: string;
  readonly inputs: readonly string[];
}

/** Makes the next version, whole or not at all. If another process makes one first, `revise` is asked again. */
export async function commit<Made extends Revision>(
  context: DatasetContext,
  name: string,
  revise: (head: Head | undefined, states: readonly RowState[], version: number) => Made | Promise<Made>,
): Promise<Made & { version: number }> {
  const { documents } = context.store;
  for (;;) {
    const stored = await documents.get<Head>(kinds.dataset, name);
    const { versions = [], lastRow = 0 } = stored?.body ?? {};
    const version = versions.length + 1;
    const all = await statesOf(context, name);
    const made = await revise(stored?.body, stored ? all : [], version);
    if (made.states.length === 0) return { ...made, version: versions.length };
    const at = Math.floor(context.now());
    const head: Head = {
      inputs: made.inputs,
      lastRow: made.states.reduce((most, { row }) => Math.max(most, row), lastRow),
      versions: [...versions, { version, at, change: made.change }],
    };
    const changeOf = (state: RowState, body?: RowState): DocumentChange => {
      const source = feedbackIdOf(state.values);
      return {
        kind: kinds.row,
        id: `${name}@${state.from}:${state.row}`,
        group: name,
        at: state.row,
        body,
        sources: source ? [source] : [],
      };
    };
    // A deletion that was cut off leaves rows with no head, which must not join a new dataset of the name.
    const strays = stored ? [] : all.map((state) => changeOf(state));
    const changes = [...strays, ...made.states.map((state) => changeOf(state, state))];
    if (
      await documents.write([
        { kind: kinds.dataset, id: name, at, expected: stored?.revision ?? null, body: head },
        ...changes,
      ])
    )
      return { ...made, version };
  }
}
