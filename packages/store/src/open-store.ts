import { type Store, WhetstoneError } from "@x/core";
import type { StoreTools } from "./transfer/transfer.js";

export interface OpenOptions {
  /** With `false`, a location that holds no store is `NOT_FOUND`, and is left as it is. */
  readonly create?: boolean;
}

/** Opens a `postgres://` URL or a SQLite file, making the tables, file and folders if need be. ":memory:" keeps nothing. */
export async function openStore(location: string, { create = true }: OpenOptions = {}): Promise<Store & StoreTools> {
  if (typeof location !== "string" || location.trim() === "") {
    throw new WhetstoneError("INVALID_ARGUMENT", "The store's location is empty.", { hint });
  }
  // Each driver is loaded only by programs that open its kind of store.
  if (/^postgres(ql)?:\/\//i.test(location.trim())) {
    const { openPostgresStore } = await import("./postgres/store.js");
    return openPostgresStore(location.trim(), create);
  }
  // Not repeated, and never made a file's name: it may hold a password.
  if (/^\W*([a-z][a-z\d+.:-]+:\/\/|postgres(ql)?:)|(^|[\s;])password\s*=/i.test(location)) {
    throw new WhetstoneError("INVALID_ARGUMENT", "The store's location is no path and no PostgreSQL URL.", { hint });
  }
  const { openSqliteStore } = await import("./sqlite/store.js");
  return openSqliteStore(location, create);
}

const hint = "Give a SQLite file, such as .whetstone/whetstone.db, or postgres://USER:PASSWORD@HOST/DATABASE.";
