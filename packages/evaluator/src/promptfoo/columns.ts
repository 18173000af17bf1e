import type { Variables } from "@x/core";
import { type Place, WhetstoneError } from "@x/core";
import type { Table } from "../data/table.js";

export function isAssertionColumn(name: string): boolean {
  return name.startsWith("__expected");
}

/** A header as promptfoo spells it, if it is one of its own in another case. */
export function reservedSpelling(name: string): string {
  return name.replace(/^__(expected|threshold|prefix|suffix|description|metadata)/i, (word) => word.toLowerCase());
}

/** Whether the rows carry promptfoo's assertions. */
export function hasAssertions(table: Table): boolean {
  return table.columns.some(isAssertionColumn);
}

export function isBlank(cell: unknown): boolean {
  return cell === undefined || cell === null || (typeof cell === "string" && cell.trim() === "");
}

/** promptfoo adds these to the prompt. Here what is proven is what is served, so the prompt itself must show them. */
export function refuseUnusedAffixes(table: Table, variables: readonly string[]): void {
  for (const [field, end] of [
    ["__prefix", "start"],
    ["__suffix", "end"],
  ] as const) {
    if (!table.columns.includes(field) || variables.includes(field)) continue;
    const record = table.records.find(({ values }) => !isBlank(values[field]));
    if (!record) continue;
    throw new WhetstoneError("INVALID_DATA", "The prompt does not show this text.", {
      place: { ...record.place, field },
      hint: `Put {{${field}}} at its ${end}.`,
    });
  }
}

export function unsupported(what: string, place?: Place, hint = "Remove it."): WhetstoneError {
  return new WhetstoneError("INVALID_DATA", `promptfoo's ${what} is not supported.`, { place, hint });
}

/** A test's own variables, without the columns that promptfoo's other fields became. */
export function variablesIn(columns: Variables): Variables {
  return Object.fromEntries(Object.entries(columns).filter(([name]) => !name.startsWith("__")));
}
