import type { Store } from "@x/core";
import type Sqlite from "better-sqlite3";
import { executionRow, feedbackRow } from "../feedback/rows.js";
import { insertion } from "./queries.js";

const link = `update feedback set name = executions.name, version_id = executions.version_id from executions
  where executions.id = ? and feedback.execution_id = executions.id and feedback.version_id is null`;

/**
 * The query builder and the store's queue need promises, so this goes to the driver itself.
 * @param writing The store's own transaction, which nobody would finish now.
 */
export function sqliteAtExit(
  driver: Sqlite.Database,
  writing: { isUnderWay(): boolean; giveUp(): void },
): NonNullable<Store["addAtExit"]> {
  return ({ executions = [], feedback = [] }, { waitMs, isFinal }) => {
    if (writing.isUnderWay()) {
      if (!isFinal) throw new Error("another write is under way");
      writing.giveUp();
    }
    const requests = [
      insertion("executions", executions.map(executionRow)),
      insertion("feedback", feedback.map(feedbackRow)),
      { sql: link, runs: executions.map(({ id }) => [id]) },
    ];
    const write = driver.transaction(() => {
      for (const { sql, runs } of requests.filter(({ runs }) => runs.length > 0)) {
        const statement = driver.prepare(sql);
        for (const values of runs) statement.run(values);
      }
    });
    driver.exec(`pragma busy_timeout = ${waitMs}; pragma synchronous = full`);
    try {
      write.immediate();
    } finally {
      driver.exec("pragma busy_timeout = 0; pragma synchronous = normal");
    }
  };
}
