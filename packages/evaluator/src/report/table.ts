/** Users' text is marked, so that each medium can make it inert in its own way. */
export type Cell = string | { readonly text: string };

/** A table for people, short enough to read. */
export interface SummaryTable {
  readonly header: readonly Cell[];
  readonly rows: readonly (readonly Cell[])[];
  readonly note?: string;
}
