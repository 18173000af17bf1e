import { isWhetstoneError } from "@x/core";
import { parseJson, unfenced } from "@x/formats";
import { isObject } from "../data/table.js";
import { normalizeAnswer } from "./normalize.js";

/**
 * The JSON object or list that a whole text is, with or without a Markdown fence. It is read as a dataset is, so a
 * long number keeps its digits, and a repeated key makes the text no JSON.
 */
export function structureOf(text: string): Record<string, unknown> | unknown[] | undefined {
  const bare = unfenced(text);
  if (!/^\s*[[{]/.test(bare)) return undefined;
  try {
    return parseJson(bare, "the answer") as Record<string, unknown> | unknown[];
  } catch (error) {
    if (isWhetstoneError(error)) return undefined;
    throw error;
  }
}

/** The path of the first value that differs, such as `["items", "0"]`. Keys have no order, and texts are normalised. */
export function firstDifference(found: unknown, wanted: unknown): string[] | undefined {
  if (typeof found === "string" && typeof wanted === "string") {
    return normalizeAnswer(found) === normalizeAnswer(wanted) ? undefined : [];
  }
  const alike = (Array.isArray(found) && Array.isArray(wanted)) || (isObject(found) && isObject(wanted));
  if (!alike) return found === wanted ? undefined : [];
  const [given, asked] = [new Map(Object.entries(found)), new Map(Object.entries(wanted))];
  for (const key of new Set([...asked.keys(), ...given.keys()])) {
    const path = firstDifference(given.get(key), asked.get(key));
    if (path) return [key, ...path];
  }
  return undefined;
}
