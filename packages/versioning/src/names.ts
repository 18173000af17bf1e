import { limits, WhetstoneError } from "@x/core";

/** Checks a name and returns it in the form that is stored, so that "é" is one name however it was typed. */
export function checkName(name: string, what: "prompt name" | "label" | "branch" | "tag" = "prompt name"): string {
  function refuse(problem: string): never {
    throw new WhetstoneError("INVALID_ARGUMENT", problem);
  }
  if (typeof name !== "string" || name === "") refuse(`A ${what} must be text, and not empty.`);
  const stored = name.normalize("NFC");
  if (stored.length > limits.nameLength) {
    throw new WhetstoneError("LIMIT_EXCEEDED", `A ${what} may have at most ${limits.nameLength} characters.`);
  }
  const subject = `The ${what} ${JSON.stringify(name)}`;
  if (name.includes("@")) refuse(`${subject} may not hold "@", which parts a name from its label or version.`);
  if (/[\p{Cc}\p{Cs}]/u.test(name)) refuse(`${subject} may not hold control characters or broken Unicode.`);
  if (name.trim() !== name) refuse(`${subject} may not start or end with a space.`);
  return stored;
}

/** The first few names in order, for a message. */
export function listOf(names: readonly string[]): string {
  const shown = names.toSorted().slice(0, 20);
  const more = names.length > shown.length ? ` and ${names.length - shown.length} more` : "";
  return shown.map((name) => `"${name}"`).join(", ") + more;
}

export function shortId(id: string): string {
  return id.slice(0, 12);
}
