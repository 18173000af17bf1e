import { type ApiPage, createApi, isWhetstoneError, type RequestOptions } from "@x/client";
import type { At, ItemOf, Method, Path } from "./endpoints.js";
import { readStored, writeStored } from "./stored.js";

type Segments = readonly (string | number)[];

let key = readStored("sessionStorage", "key") ?? readStored("localStorage", "key");
let onOut = (_why: "out" | "expired") => {};

const otherTabs = new BroadcastChannel("whetstone.sign-out");
otherTabs.onmessage = () => {
  if (key === undefined) return;
  forgetKey();
  onOut("out");
};

function request<T>(withKey: string | undefined, method: Method, path: Segments, options?: RequestOptions): Promise<T> {
  const api = createApi({ url: new URL(".", location.href).href.replace(/\/\/[^/]*@/, "//"), key: withKey });
  return api.request<T>(method, `/v1/${path.map(encodeURIComponent).join("/")}`, options);
}

async function call<T>(method: Method, path: Segments, options: RequestOptions): Promise<T> {
  const used = key;
  try {
    return await request<T>(used, method, path, options);
  } catch (error) {
    if (isWhetstoneError(error, "UNAUTHENTICATED") && used === key) {
      forgetKey();
      onOut("expired");
    }
    throw error;
  }
}

export function get<const P extends Path<"GET">>(
  path: P,
  query?: At<"GET", P>["query"],
  signal?: AbortSignal,
): Promise<At<"GET", P>["reply"]> {
  return call("GET", path, { query: query as RequestOptions["query"], signal, timeoutMs: 30_000 });
}

/** It waits long, since a model may have to answer first. */
export function send<M extends Method, const P extends Path<M>>(
  method: M,
  path: P,
  body?: At<M, P>["body"],
  query?: At<M, P>["query"],
  signal?: AbortSignal,
): Promise<At<M, P>["reply"]> {
  return call(method, path, { body, query: query as RequestOptions["query"], signal, timeoutMs: 300_000 });
}

/** Every page of a list. */
export async function getAll<const P extends Path<"GET">>(path: P, signal?: AbortSignal) {
  const items: ItemOf<At<"GET", P>["reply"]>[] = [];
  let cursor: string | undefined;
  do {
    const query = { limit: 1000, cursor };
    const page = await call<ApiPage<(typeof items)[number]>>("GET", path, { query, signal, timeoutMs: 30_000 });
    items.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return items;
}

export const hasKey = () => key !== undefined;

/** Keeps a key once the server has taken it: for this tab, or with `remember` for this browser. */
export async function signIn(given: string, remember: boolean): Promise<void> {
  await request(given, "GET", ["me"]);
  key = given;
  writeStored(remember ? "localStorage" : "sessionStorage", "key", given);
}

/** In every tab of this browser. */
export function signOut(): void {
  forgetKey();
  otherTabs.postMessage("");
  onOut("out");
}

function forgetKey(): void {
  key = undefined;
  writeStored("sessionStorage", "key");
  writeStored("localStorage", "key");
}

/** It is `expired` when the server turns the key away, or begins to ask for one. */
export function whenSignedOut(listener: typeof onOut): void {
  onOut = listener;
}
