import { type Store, WhetstoneError } from "@x/core";
import type { StoreTools } from "./transfer/transfer.js";

/** Opens the SQLite file at `location`, making it and its folders if need be. ":memory:" keeps nothing. */
export async function openStore(location: string): Promise<Store & StoreTools> {
  if (typeof location !== "string" || location.trim() === "") {
    throw new WhetstoneError("INVALID_ARGUMENT", "The store's location is empty.", { hint });
  }
  // Only the scheme is repeated: the rest of a URL may hold a password.
  const scheme = /^\W*([a-z][a-z\d+.:-]+):\/\//i.exec(location)?.[1]?.toLowerCase();
  if (scheme) {
    const problem = scheme.includes("postgres")
      ? "PostgreSQL stores are not supported yet."
      : "The store's location is a URL, not a path.";
    throw new WhetstoneError("INVALID_ARGUMENT", problem, { hint });
  }
  // The native driver is loaded only by programs that open a store.
  const { openSqliteStore } = await import("./sqlite/store.js");
  return openSqliteStore(location);
}

const hint = "Give the path of a SQLite file, such as .whetstone/whetstone.db.";
