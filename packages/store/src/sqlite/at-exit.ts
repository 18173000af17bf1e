import type { Store } from "@x/core";
import type Sqlite from "better-sqlite3";
import { executionRow, feedbackRow } from "../feedback/rows.js";
import { insertRows } from "./queries.js";

const link = `update feedback set name = executions.name, version_id = executions.version_id from executions
  where executions.id = ? and feedback.execution_id = executions.id and feedback.version_id is null`;

/** The query builder and the store's queue need promises, so this goes to the driver itself. */
export function sqliteAtExit(connection: Sqlite.Database, busyTimeoutMs: number): NonNullable<Store["addAtExit"]> {
  return ({ executions = [], feedback = [] }, { waitMs, isFinal }) => {
    if (connection.inTransaction) {
      if (!isFinal) throw new Error("another write is under way");
      connection.exec("rollback");
    }
    const write = connection.transaction(() => {
      insertRows(connection, "executions", executions.map(executionRow));
      insertRows(connection, "feedback", feedback.map(feedbackRow));
      const linking = connection.prepare(link);
      for (const { id } of executions) linking.run(id);
    });
    connection.exec(`pragma busy_timeout = ${waitMs}; pragma synchronous = full`);
    try {
      write.immediate();
    } finally {
      connection.exec(`pragma busy_timeout = ${busyTimeoutMs}; pragma synchronous = normal`);
    }
  };
}
