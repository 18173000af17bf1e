import { isCredential } from "@x/core";

const mask = "[redacted]";

/** Keys that nobody told us of, and the starred ones that vendors quote back. */
const keyShaped = /\bsk-[\w*.-]{6,}|\bAIza[\w-]{20,}|(?<=\b(?:Bearer|Basic) )[\w+/=.-]{12,}/g;

export interface Secrets {
  /** For errors and URLs: hides every secret, and anything shaped like a key. */
  hideInError(text: string): string;
  /** For answers: hides real keys only, as local servers are often given a plain word such as "ollama". */
  hideInAnswer(text: string): string;
  /** How many characters at the end of `text` may be the start of a key, and so must wait for the rest of a stream. */
  undecided(text: string): number;
}

/** The keys among a request's headers, without the name of their scheme. */
export function keysIn(headers: object = {}): string[] {
  return Object.entries(headers)
    .filter(([name, value]) => value && isCredential(name, "header"))
    .map(([, value]) => String(value).replace(/^(Bearer|Basic) /i, ""));
}

/** `possible` are values that may or may not be secret. They are hidden in errors, and left in answers. */
export function secretsOf(values: readonly string[], possible: readonly string[] = []): Secrets {
  const forms = (value: string) => [value, encodeURIComponent(value), JSON.stringify(value).slice(1, -1)];
  const longestFirst = (some: readonly string[]) =>
    [...new Set(some.filter(Boolean).flatMap(forms))].sort((a, b) => b.length - a.length);
  const all = longestFirst([...values, ...possible]);
  const keys = longestFirst(values.filter(({ length }, at) => length >= (/\d|^sk-/.test(values[at] ?? "") ? 8 : 16)));
  const patterns = all.map((secret) => {
    const literal = secret.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    // A key such as "x" or "1" would otherwise shred the words and addresses around it.
    return new RegExp(secret.length < 6 ? `(?<![\\w.])${literal}(?!\\w|\\.\\w)` : literal, "g");
  });
  return {
    hideInError: (text) => [...patterns, keyShaped].reduce((rest, pattern) => rest.replace(pattern, mask), text),
    hideInAnswer: (text) => keys.reduce((rest, key) => rest.replaceAll(key, mask), text),
    undecided(text) {
      for (let length = Math.min(text.length, keys[0]?.length ?? 0); length > 0; length--) {
        const end = text.slice(-length);
        if (keys.some((key) => key.startsWith(end))) return length;
      }
      return 0;
    },
  };
}
