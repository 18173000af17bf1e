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

/** `given` over `defaults`. A field that is neither among those nor among `others` is refused, as it would do nothing. */
export function withDefaults<Defaults extends object, Given extends object>(
  defaults: Defaults,
  given: Given,
  others: readonly string[],
): Defaults & Given {
  const known = [...others, ...Object.keys(defaults)];
  const field = Object.keys(given).find((each) => !known.includes(each));
  if (field === undefined)
    return {
      ...defaults,
      ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
    } as Defaults & Given;
  throw new WhetstoneError("INVALID_ARGUMENT", "There is no such option.", {
    place: { field },
    hint: `The options are ${known.join(", ")}.`,
  });
}
