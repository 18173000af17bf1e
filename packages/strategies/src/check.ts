import { WhetstoneError } from "@x/core";
import * as z from "zod";

export const filled = z.string().regex(/\S/, "It must not be blank");

/** Returns what `schema` makes of `value`, or throws for its first fault. */
export function check<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  const issue = error?.issues[0];
  if (!issue) return data as T;
  throw new WhetstoneError("INVALID_ARGUMENT", `${issue.message}.`, { place: { field: issue.path.join(".") } });
}

/** Checked by shape and passed on as it is, so that an object keeps its class and its `this`. */
export function having(method: string) {
  return z.custom((value) => typeof Object(value)[method] === "function", `It needs a function "${method}"`);
}
