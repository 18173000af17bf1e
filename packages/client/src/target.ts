import { limits } from "@x/core";
import { invalid } from "./http.js";
import type { Choice } from "./types.js";

/** Refuses now what the server would refuse later, when a record's sender is no longer there to hear it. */
export function checkKey(value: unknown, field: string): void {
  if (value === undefined) return;
  if (typeof value !== "string" || value === "" || value.length > limits.nameLength || /[\p{Cc}\p{Cs}]/u.test(value)) {
    throw invalid(field, `This must be text of 1 to ${limits.nameLength} characters, with no control characters.`);
  }
}

export function promptPath(name: string): string {
  return `/v1/prompts/${encodeURIComponent(name)}`;
}

/** The address of what is served, which is also its key in the cache. */
export function servedPath(name: string, { label, version }: Choice): string {
  checkKey(name ?? "", "name");
  checkKey(label, "label");
  if (name.includes("@")) throw invalid("name", 'A name holds no "@". Give "label" or "version" as an option.');
  if (/^\.\.?$/.test(name)) throw invalid("name", "An address cannot hold this name.");
  const path = `${promptPath(name)}/served`;
  if (version === undefined) return label === undefined ? path : `${path}?label=${encodeURIComponent(label)}`;
  if (label !== undefined) throw invalid("version", 'Give "label" or "version", not both.');
  if (typeof version !== "number") checkKey(version, "version");
  else if (!Number.isSafeInteger(version) || version < 1) throw invalid("version", "Versions count from 1.");
  return `${path}?version=${encodeURIComponent(version)}`;
}
