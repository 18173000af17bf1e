import { spawnSync } from "node:child_process";
import type { Store } from "@x/core";
import { linkLocks } from "../feedback/add.js";
import { executionRow, feedbackRow } from "../feedback/rows.js";
import { ownRequire } from "../own-require.js";
import type { Address } from "./address.js";
import { insertStatements } from "./database.js";
import { gateCall, lockStatements } from "./locks.js";
import { toColumn } from "./text.js";

/** Gets the address on its input, where no other process can read the password. */
const program = `
const { driver, address, statements } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const client = new (require(driver).Client)(address);
client.connect().then(async () => {
  for (const statement of statements) await client.query(statement);
  process.exit();
});`;

/** A process that is ending cannot wait for a socket, but it can wait for a child process that does. */
export function postgresAtExit({ client: address, schema }: Address): NonNullable<Store["addAtExit"]> {
  const link = `update "${schema}".feedback f set name = e.name, version_id = e.version_id from "${schema}".executions e
    where e.id = any($1) and f.execution_id = any($1) and f.execution_id = e.id and f.version_id is null`;
  return ({ executions = [], feedback = [] }, { waitMs }) => {
    const ids = executions.map(({ id }) => id);
    const statements = [
      `begin; select ${gateCall(schema, "shared")}; ${lockStatements(schema, linkLocks(ids, []))}`,
      ...insertStatements(schema, "executions", executions.map(executionRow)),
      ...insertStatements(schema, "feedback", feedback.map(feedbackRow)),
      { text: link, values: [ids.map(toColumn)] },
      "commit",
    ];
    const driver = ownRequire().resolve("pg");
    const { status } = spawnSync(process.execPath, ["--eval", program], {
      input: JSON.stringify({ driver, address, statements }),
      env: { ...process.env, NODE_OPTIONS: "" },
      stdio: ["pipe", "ignore", "ignore"],
      timeout: waitMs,
      killSignal: "SIGKILL",
    });
    if (status !== 0) throw new Error("the database did not take them in time");
  };
}
