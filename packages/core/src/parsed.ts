import type * as z from "zod";
import { WhetstoneError } from "./error.js";

/** @param whole What to call the value where the fault is in none of its fields. */
export function parsed<Schema extends z.ZodType>(schema: Schema, value: unknown, whole = "options", hint?: string) {
  const { data, error } = schema.safeParse(value);
  const issue = error?.issues[0];
  if (!issue) return data as z.output<Schema>;
  const place = { field: issue.path.join(".") || whole };
  throw new WhetstoneError("INVALID_ARGUMENT", `${issue.message}.`, { place, hint });
}
