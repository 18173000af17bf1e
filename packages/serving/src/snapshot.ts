import { asText, limits, type Variables, WhetstoneError } from "@x/core";

/** Values as plain JSON that the caller cannot change any more. */
export interface Snapshot {
  readonly values: Variables;
  readonly characters: number;
}

const refuse = (field: string, problem: string) =>
  new WhetstoneError("INVALID_ARGUMENT", problem, { place: { field } });

export function snapshot(given: Variables, field: string): Snapshot {
  if (typeof given !== "object" || given === null || Array.isArray(given)) throw refuse(field, "It must be an object.");
  // Spreading keeps a key named "__proto__" as a field, and assigning to it then does too.
  const values: Record<string, unknown> = { ...given };
  let characters = 0;
  for (const key of Object.keys(values)) {
    const value = values[key];
    if (value === undefined) continue;
    const text = asText(value, `${field}.${key}`);
    characters += key.length + text.length;
    if (typeof value === "object") values[key] = JSON.parse(text);
    else if (typeof value === "bigint") values[key] = text;
  }
  return { values, characters };
}

/** Refuses at once an id or a user that the store would refuse after the caller has gone. */
export function checkKey(value: string | undefined, field: string): void {
  if (value === undefined) return;
  if (typeof value !== "string" || !/^[^\p{Cc}\p{Cs}]+$/u.test(value)) {
    throw refuse(field, "It must be text that is not empty, with no control characters or broken Unicode.");
  }
  if (value.length <= limits.nameLength) return;
  throw new WhetstoneError("LIMIT_EXCEEDED", `It may have at most ${limits.nameLength} characters.`, {
    place: { field },
  });
}

export function checkTrusted(trusted: readonly string[] | undefined): void {
  if (trusted !== undefined && !Array.isArray(trusted))
    throw refuse("trusted", "It must be a list of variables' names.");
}

/** A UUID of version 7. Ids that rise with time land at the end of the store's indexes, which keeps writes quick. */
export function newExecutionId(at: number, uuid: string): string {
  const high = Math.floor(at / 2 ** 16)
    .toString(16)
    .padStart(8, "0");
  const low = (at % 2 ** 16).toString(16).padStart(4, "0");
  return `${high}-${low}-7${uuid.slice(15)}`;
}
