import { type PromptDetails, WhetstoneError } from "@x/core";
import { isMapping, metadataKeys } from "./front-matter.js";

/** Whether a key is for people and has no field of its own among the details, so that it counts as metadata. */
export function isLooseKey(key: string): boolean {
  return metadataKeys.has(key) && !["$schema", "name", "description", "tags", "metadata"].includes(key);
}

/** What a file's keys for people say. Empty values are left out, as the registry leaves them out. */
export function detailsIn(fields: Record<string, unknown>): PromptDetails {
  function refuse(field: string, problem: string): never {
    throw new WhetstoneError("INVALID_PROMPT", problem, { place: { field } });
  }
  const description = fields.description ?? "";
  const given = fields.tags ?? [];
  const tags = typeof given === "string" ? given.split(",").flatMap((tag) => tag.trim() || []) : given;
  const nested = fields.metadata ?? {};
  if (typeof description !== "string") refuse("description", "A description must be text.");
  if (!Array.isArray(tags) || tags.some((tag) => typeof tag !== "string"))
    refuse("tags", "Tags must be a list of texts.");
  if (!isMapping(nested)) refuse("metadata", "Metadata must be keys with values.");
  const loose = Object.entries(fields).filter(([key]) => isLooseKey(key));
  const twice = loose.find(([key]) => Object.hasOwn(nested, key))?.[0];
  if (twice) refuse(twice, `"${twice}" is given both here and under "metadata".`);
  return plainDetails({ description, tags, metadata: { ...Object.fromEntries(loose), ...nested } });
}

export function plainDetails({ description, tags, metadata }: PromptDetails): PromptDetails {
  return {
    ...(description && { description }),
    ...(tags?.length && { tags: [...new Set(tags)] }),
    ...(metadata && Object.keys(metadata).length > 0 && { metadata }),
  };
}
