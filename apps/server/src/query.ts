import * as z from "zod";

const [mostKept, longestKept] = [200, 200];

/** Reads the query of a URL. Applications ask the same few again and again, so the results are kept. */
export function queryReader<T>(schema: z.ZodType, check: (values: unknown) => T): (url: string) => T {
  const { properties = {} } = z.toJSONSchema(schema, { io: "input" });
  const types = new Map(Object.entries(properties).map(([name, each]) => [name, Object(each).type]));
  const kept = new Map<string, T>();
  return (url) => {
    const search = url.includes("?") ? url.slice(url.indexOf("?")) : "";
    const known = kept.get(search);
    if (known) return known;
    const query = Object.freeze(check(valuesOf(search, types)));
    if (kept.size >= mostKept) kept.clear();
    if (search.length <= longestKept) kept.set(search, query);
    return query;
  };
}

/** A query has only text: this gives each value the type that its schema asks for, where it reads as one. */
function valuesOf(search: string, types: ReadonlyMap<string, unknown>): Record<string, unknown> {
  const values = new Map<string, unknown[]>();
  for (const [name, text] of new URLSearchParams(search)) {
    const type = types.get(name);
    const isNumber = (type === "integer" || type === "number") && /^-?\d+(\.\d+)?$/.test(text);
    const isBoolean = type === "boolean" && (text === "true" || text === "false");
    const list = values.get(name) ?? [];
    list.push(isNumber ? Number(text) : isBoolean ? text === "true" : text);
    values.set(name, list);
  }
  return Object.fromEntries(
    [...values].map(([name, list]) => [name, types.get(name) === "array" || list.length > 1 ? list : list[0]]),
  );
}
