/** The shape of a user's database at one moment, for prompts that write queries. It holds no row's values. */
export interface DatabaseSnapshot {
  readonly dialect?: string;
  readonly tables: readonly {
    readonly name: string;
    readonly view?: boolean;
    readonly rowCount?: number;
    readonly columns: readonly {
      readonly name: string;
      readonly type?: string;
      readonly primaryKey?: boolean;
      readonly notNull?: boolean;
      readonly references?: { readonly table: string; readonly column?: string };
    }[];
  }[];
  /** What queries may use, such as "full-text search". */
  readonly capabilities?: readonly string[];
}
