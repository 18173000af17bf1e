import { existsSync, statSync } from "node:fs";
import { WhetstoneError } from "@x/core";
import { storeLocation, type Verification } from "@x/integration";
import type { StoreFlags } from "../../flags.js";
import { counted } from "../../print/text.js";

/** Opening a mistyped path or an emptied file would make an empty store, which exports and verifies without complaint. */
export function requireStore({ db }: StoreFlags): void {
  const file = db ?? storeLocation(process.env);
  const path = file.trim();
  // A new store may still lie wholly in its write-ahead log.
  if (file.includes("://") || (existsSync(path) && (statSync(path).size > 0 || existsSync(`${path}-wal`)))) return;
  throw new WhetstoneError("NOT_FOUND", "There is no store here.", {
    place: { file },
    hint: "Name one with --db or WHETSTONE_DB.",
  });
}

export function describeRows(rows: Readonly<Record<string, number>>): string {
  const filled = Object.entries(rows).filter(([, count]) => count > 0);
  const total = filled.reduce((sum, [, count]) => sum + count, 0);
  const list = filled.map(([table, count]) => `${table} ${count.toLocaleString("en")}`).join(", ");
  return counted(total, "row") + (list && ` (${list})`);
}

export function faultLines({ faults, faultCount }: Verification): string[] {
  const unlisted = faultCount - faults.length;
  return [
    ...faults.map(({ message }) => message),
    ...(unlisted > 0 ? [`And ${counted(unlisted, "more fault")}.`] : []),
  ];
}
