/** UTF-8 has no lone surrogates, so in a column each becomes U+FFFD. JSON escapes them, and keeps them. */
export function wellFormed(value: unknown): unknown {
  return typeof value === "string" ? (value as string & { toWellFormed(): string }).toWellFormed() : value;
}
