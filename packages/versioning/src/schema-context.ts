import type { DatabaseSnapshot } from "@x/core";

export type SchemaContext = {
  /** A line for each table, with its columns and rows. */
  readonly schema: string;
  /** The names of the tables, with commas between. */
  readonly tables: string;
  readonly table_count: number;
  /** Absent unless every table was counted. Views are left out. */
  readonly total_rows?: number;
  readonly capabilities: string;
  readonly dialect?: string;
};

/** Variables that describe a database to a model. */
export function schemaContext({ dialect, tables, capabilities = [] }: DatabaseSnapshot): SchemaContext {
  const lines = tables.map(({ name, columns, rowCount, view }) => {
    const described = columns.map(({ name, type, primaryKey, notNull, references: target }) =>
      [
        quoted(name),
        type?.replace(/\s+/g, " "),
        primaryKey ? "primary key" : notNull && "not null",
        target && `references ${quoted(target.table)}${target.column ? `(${quoted(target.column)})` : ""}`,
      ]
        .filter(Boolean)
        .join(" "),
    );
    const rows = rowCount === undefined ? "" : `: ${rowCount} ${rowCount === 1 ? "row" : "rows"}`;
    return `${view ? "view " : ""}${quoted(name)}(${described.join(", ")})${rows}`;
  });
  const counts = tables.filter(({ view }) => !view).map(({ rowCount }) => rowCount);
  return {
    schema: lines.join("\n"),
    tables: tables.map(({ name }) => quoted(name)).join(", "),
    table_count: tables.length,
    total_rows: counts.every((count) => count !== undefined)
      ? counts.reduce((sum, count) => sum + count, 0)
      : undefined,
    capabilities: capabilities.join(", "),
    dialect,
  };
}

/** Quoted as SQL does it, and kept on one line, so that no name can pass for another table. */
function quoted(name: string): string {
  if (/^[\p{L}_][\p{L}\p{N}_]*$/u.test(name)) return name;
  return `"${name.replaceAll('"', '""').replace(/[\p{Cc}\u2028\u2029]/gu, " ")}"`;
}
