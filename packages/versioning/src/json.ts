import { canonicalJson } from "@x/core";

export type Fields = Readonly<Record<string, unknown>>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Users name the keys, and "constructor" or "__proto__" must read as absent like any other. */
export function own(fields: object | undefined, key: string | number): unknown {
  return fields && Object.hasOwn(fields, key) ? (fields as Fields)[key] : undefined;
}

export function keysOf(...objects: (Fields | undefined)[]): string[] {
  return [...new Set(objects.flatMap((fields) => Object.keys(fields ?? {})))];
}

export function equal(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === "object" && typeof b === "object" && canonicalJson(a) === canonicalJson(b));
}

/** Like `equal`, but the order of a schema's `properties` counts. */
export function same(a: unknown, b: unknown): boolean {
  return a === b || equal(withListedProperties(a), withListedProperties(b));
}

function withListedProperties(value: unknown): unknown {
  const listed = (key: string, item: unknown) => (key === "properties" && isFields(item) ? Object.entries(item) : item);
  return value && JSON.parse(JSON.stringify(value, listed));
}
