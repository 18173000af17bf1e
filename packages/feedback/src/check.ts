import { limits, WhetstoneError } from "@x/core";
import * as z from "zod";
import { feedbackTypes } from "./types.js";

/** Text that is stored in a column of its own, and that every database keeps as it is. */
export const key = z
  .string()
  .min(1)
  .max(limits.nameLength)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, "It may not hold control characters or broken Unicode");
export const name = key.transform((text) => text.normalize("NFC"));
export const time = z.int().min(0).max(8.64e15);
export const share = z.number().min(0).max(1);
export const type = z.enum(feedbackTypes);

/** Strict, since a misspelt filter would widen what is deleted. */
export const recordFilter = z.strictObject({
  name: name.optional(),
  version: key.optional(),
  since: time.optional(),
  until: time.optional(),
});
export const feedbackFilter = recordFilter.extend({
  type: type.optional(),
  executionIds: z.array(key).max(limits.pageRecords).optional(),
});

export function check<T>(schema: z.ZodType<T>, value: unknown, row?: number): T {
  const { data, error } = schema.safeParse(value);
  const issue = error?.issues[0];
  if (!issue) return data as T;
  throw new WhetstoneError("INVALID_ARGUMENT", `${issue.message}.`, { place: { row, field: issue.path.join(".") } });
}
