// The view and its filters stand after the "#", as in #/runs/ID?rows=broken. So they work in a saved report too.
import { useEffect, useState } from "preact/hooks";

export type Query = Readonly<Record<string, string | number | boolean | undefined>>;

export interface Route {
  /** Decoded, so a segment may hold a slash. */
  readonly path: readonly string[];
  readonly query: URLSearchParams;
}

/** `href(["prompts", name], { tab: "history" })`. Values that are undefined, false or empty are left out. */
export function href(path: readonly string[], query: Query = {}): string {
  return `#/${path.map(encodeURIComponent).join("/")}${queryText(query)}`;
}

function queryText(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== false && value !== "");
  return given.length > 0 ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}

/** The present address, with some of its filters changed. */
export function hrefWith(changes: Query): string {
  const { path, query } = currentRoute();
  return href(path, { ...Object.fromEntries(query), ...changes });
}

/** @param options.replace For what is typed, which would otherwise leave a step of history for each key. */
export function go(to: string, { replace = false } = {}): void {
  if (replace) location.replace(to);
  else location.assign(to);
}

export function useRoute(): Route {
  const [, setHash] = useState(location.hash);
  useEffect(() => {
    const update = () => setHash(location.hash);
    update();
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return currentRoute();
}

/** A filter's value if it is one of `choices`. */
export function chosen<Choice extends string>(value: string | null, choices: readonly Choice[]): Choice | undefined {
  return choices.find((choice) => choice === value);
}

function currentRoute(): Route {
  const [, path = "", query = ""] = /^#?([^?]*)(.*)$/s.exec(location.hash) ?? [];
  return { path: path.split("/").filter(Boolean).map(decoded), query: new URLSearchParams(query) };
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
