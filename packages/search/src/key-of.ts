import { canonicalJson } from "@x/core";

/** A text that equal values share. Plain JSON would make all sets and maps equal. */
export function keyOf(value: unknown): string {
  const spelledOut = JSON.stringify([value], (_, part) => {
    if (part instanceof Set || part instanceof Map) return [...part].map(keyOf).sort();
    return typeof part === "bigint" ? `${part}n` : part;
  });
  return canonicalJson(JSON.parse(spelledOut));
}
