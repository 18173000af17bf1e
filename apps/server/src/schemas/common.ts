import { type ApiFailure, type ApiPage, type ErrorCode, limits } from "@x/core";
import * as z from "zod";

/** A schema for each field of `T`, so that the compiler tells when the two drift apart. */
export type Shape<T> = { [Field in keyof T]-?: z.ZodType<T[Field]> };

/** Something that the server sends. Later releases may add fields. */
export const sent = <T>(id: string, shape: Shape<T>) => z.object(shape).meta({ id }) as unknown as z.ZodType<T>;

/** Something that the server takes. A misspelt field is refused. */
export const taken = <T>(id: string, shape: Shape<T>) => z.strictObject(shape).meta({ id }) as unknown as z.ZodType<T>;

// z.record would drop a key named "__proto__", which a variable may be called.
export const fields = z
  .custom<Record<string, unknown>>(
    (value) => typeof value === "object" && value !== null && !Array.isArray(value),
    "Invalid input: expected an object",
  )
  .meta({ type: "object" });

/** Text that every database keeps as it is. */
export const text = z.string().refine((given) => !/[\0\p{Cs}]/u.test(given), "It may not hold NUL or broken Unicode");
export const key = z
  .string()
  .min(1)
  .max(limits.nameLength)
  .refine((given) => !/[\p{Cc}\p{Cs}]/u.test(given), "It may not hold control characters or broken Unicode");
export const name = key.regex(/^[^@]*$/, 'It may not hold "@"');
export const time = z.number().describe("Milliseconds since 1970.");
export const givenTime = z.int().min(0).max(8.64e15).describe("Milliseconds since 1970.");
export const count = z.int().min(0);
export const share = z.number().min(0).max(1);
export const interval = z.tuple([z.number(), z.number()]).describe("A 95% interval.");
export const named = z.object({ name: name.describe("A prompt's name. A slash in it is written %2F.") });
export const errorCode = z.string() as z.ZodType<ErrorCode>;
export const identified = z.object({ id: key });
export const window = count
  .min(1)
  .max(limits.dataRows)
  .optional()
  .describe("Reads only this many of the newest records.");

export const paging = { limit: z.int().min(1).max(limits.pageRecords).default(50), cursor: text.min(1).optional() };

export function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<ApiPage<Item>> {
  return z.object({ items: z.array(item), next: z.string().optional() });
}

/** @param found One more than `limit`, where there are more. */
export function toPage<Item>(found: readonly Item[], limit: number, cursorOf: (last: Item) => unknown): ApiPage<Item> {
  const items = found.slice(0, limit);
  return { items, next: found.length > limit ? String(cursorOf(items.at(-1) as Item)) : undefined };
}

export const failure = sent<ApiFailure>("Failure", {
  error: z.object({
    code: errorCode,
    message: z.string(),
    place: z.object({ line: count.optional(), row: count.optional(), field: z.string().optional() }).optional(),
    hint: z.string().optional(),
  }),
});
