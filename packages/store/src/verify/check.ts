import { createHash } from "node:crypto";
import { canonicalJson } from "@x/core";
import type { Queries } from "../database.js";

/** Yields a sentence for each fault, which names the row. */
export type Check = (db: Queries) => AsyncIterable<string>;

export const quoted = JSON.stringify;

/** What core's `hashOf` gives, by the faster native hash. Undefined for a value nested too deep to have been stored. */
export function hashOrNone(value: unknown): string | undefined {
  try {
    return createHash("sha256").update(canonicalJson(value)).digest("hex");
  } catch {
    return undefined;
  }
}

export function parseOrNone(json: string): object | undefined {
  try {
    const value = JSON.parse(json);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
