import { counted } from "@x/core";
import { storeLocation, type Verification } from "@x/integration";
import { openStore } from "@x/store";
import type { StoreFlags } from "../../flags.js";

/** Opening a mistyped location would make an empty store, which exports and verifies without complaint. */
export async function requireStore({ db }: StoreFlags): Promise<void> {
  await (await openStore(db ?? storeLocation(process.env), { create: false })).close();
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
