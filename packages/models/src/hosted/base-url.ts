import { unescape as decode } from "node:querystring";
import { isCredential } from "@x/core";

export interface BaseUrl {
  /** Origin and path, with no slash at the end. */
  readonly base: string;
  /** The query, with its "?", to send with every request. */
  readonly query: string;
  /** The header that the URL's user and password make. */
  readonly authorization?: string;
  readonly secrets: string[];
  /** The parts of the query that may choose the model: all but those named as credentials. */
  readonly selectors: string[];
}

/** Takes a base URL apart, or returns undefined where `text` is none. Any value in its query may be a key. */
export function parseBaseUrl(text: string): BaseUrl | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") return undefined;
  const [user, password] = [decode(url.username), decode(url.password)];
  const basic = user || password ? Buffer.from(`${user}:${password}`).toString("base64") : "";
  const values = [...url.searchParams].flatMap(([name, value]) => (name === "api-version" ? [] : [value || name]));
  return {
    base: url.origin + url.pathname.replace(/\/+$/, ""),
    query: url.search,
    authorization: basic ? `Basic ${basic}` : undefined,
    secrets: [password || user, basic, ...values],
    selectors: [...url.searchParams]
      .filter(([name]) => !isCredential(name, "query"))
      .map((pair) => JSON.stringify(pair))
      .sort(),
  };
}
