import { messageOf, WhetstoneError } from "@x/core";
import Sqlite from "better-sqlite3";
import { ownRequire } from "../own-require.js";

/** Where a thread finds the driver. */
export const driverFile = () => ownRequire().resolve("better-sqlite3");

export function openDatabase(file: string, options?: Sqlite.Options): Sqlite.Database {
  // npm picks a version that fits, but other package managers and a lockfile from a newer Node do not.
  const isTooNew = () => Number.parseInt(ownRequire()("better-sqlite3/package.json").version, 10) > 12;
  if (Number(process.versions.napi) < 10 && isTooNew()) {
    throw new WhetstoneError("RUNTIME_MISSING", `The installed better-sqlite3 would crash Node ${process.version}.`, {
      hint: 'Use Node 22.14 or later, or run "npm install better-sqlite3@12".',
    });
  }
  try {
    return new Sqlite(file, options);
  } catch (cause) {
    if (!/Could not locate the bindings file|NODE_MODULE_VERSION/.test(messageOf(cause))) throw cause;
    throw new WhetstoneError("RUNTIME_MISSING", `better-sqlite3 has no binary for Node ${process.version}.`, {
      hint: 'Run "npm update better-sqlite3" on Node 22.14 or later. On an older Node, run "npm rebuild better-sqlite3".',
      cause,
    });
  }
}
