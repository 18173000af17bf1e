/** A text by language code. English is what every other language falls back on. */
export type Wording = string | { readonly en: string; readonly [code: string]: string | undefined };

export interface Language {
  /** The key into a `Wording`. */
  readonly code: string;
  /** In English. */
  readonly name: string;
}

const codes = new Map([
  ["english", "en"],
  ["arabic", "ar"],
  ["العربية", "ar"],
  ["عربي", "ar"],
]);

/** Reads a tag such as `fr` or `ar-EG`. Anything else is taken for the language's name. */
export function languageOf(given = "en"): Language {
  const text = given.trim();
  const tag = codes.get(text.toLowerCase()) ?? text.replaceAll("_", "-");
  try {
    const name = new Intl.DisplayNames("en", { type: "language", fallback: "none" }).of(tag);
    if (name) return { code: new Intl.Locale(tag).language, name };
  } catch {
    // Intl throws on what is no tag.
  }
  return { code: text.toLowerCase(), name: text };
}

export function say(wording: Wording, { code }: Language): string {
  if (typeof wording === "string") return wording;
  return (Object.hasOwn(wording, code) ? wording[code] : undefined) ?? wording.en;
}
