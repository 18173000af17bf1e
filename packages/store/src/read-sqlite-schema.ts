import { type DatabaseSnapshot, isWhetstoneError, messageOf, WhetstoneError } from "@x/core";
import type Sqlite from "better-sqlite3";

const modules = { "full-text search": /\busing\s+fts[345]\b/i, "spatial index": /\busing\s+rtree/i };

/** Describes any SQLite file, which it opens read-only. Counting reads every table; `rowCounts: false` skips it. */
export async function readSqliteSchema(file: string, { rowCounts = true } = {}): Promise<DatabaseSnapshot> {
  const { openDatabase } = await import("./sqlite/driver.js");
  let connection: Sqlite.Database | undefined;
  try {
    connection = openDatabase(file, { readonly: true, fileMustExist: true });
    return connection.transaction(snapshotOf)(connection, rowCounts);
  } catch (cause) {
    if (isWhetstoneError(cause)) throw cause;
    throw new WhetstoneError("FILE_UNREADABLE", `This cannot be read as a SQLite database: ${messageOf(cause)}.`, {
      place: { file },
      cause,
    });
  } finally {
    connection?.close();
  }
}

function snapshotOf(connection: Sqlite.Database, rowCounts: boolean): DatabaseSnapshot {
  const all = <Row>(sql: string, ...values: string[]) => connection.prepare(sql).all(...values) as Row[];
  const listed = all<{ name: string; type: string; sql: string }>(
    `select list.name, list.type, sql from pragma_table_list as list join sqlite_schema as made using (name)
     where list.type != 'shadow' and made.type != 'trigger' and name not glob 'sqlite_*' order by name`,
  );
  const tables = listed.map(({ name, type }) => {
    const keys = all<{ from: string; table: string; to: string | null }>(
      "select * from pragma_foreign_key_list(?)",
      name,
    );
    const columns = all<{ name: string; type: string; notnull: number; pk: number }>(
      "select * from pragma_table_xinfo(?) where hidden != 1",
      name,
    ).map((column) => {
      const key = keys.find(({ from }) => from === column.name);
      return {
        name: column.name,
        type: column.type || undefined,
        primaryKey: column.pk > 0,
        notNull: column.notnull > 0,
        references: key && { table: key.table, column: key.to ?? undefined },
      };
    });
    // Counting a view runs its query, which may never end.
    const view = type === "view";
    const count = `select count(*) as count from "${name.replaceAll('"', '""')}"`;
    return { name, view, columns, rowCount: rowCounts && !view ? all<{ count: number }>(count)[0]?.count : undefined };
  });
  const used = Object.entries(modules).filter(([, pattern]) => listed.some(({ sql }) => pattern.test(sql)));
  const builtIn = ["common table expressions", "window functions", "JSON functions"];
  return { dialect: "SQLite", tables, capabilities: [...builtIn, ...used.map(([capability]) => capability)] };
}
