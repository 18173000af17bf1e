import { type ApiPage, createApi, isWhetstoneError, type Method, type RequestOptions } from "@x/client";
import { readStored, writeStored } from "./stored.js";

/** The segments after `/v1`, not yet encoded: `["prompts", name, "versions"]`. */
type Path = readonly (string | number)[];

let key = readStored("sessionStorage", "key") ?? readStored("localStorage", "key");
let onRefused = () => {};

function request<T>(withKey: string | undefined, method: Method, path: Path, options?: RequestOptions): Promise<T> {
  const api = createApi({ url: new URL(".", location.href).href.replace(/\/\/[^/]*@/, "//"), key: withKey });
  return api.request<T>(method, `/v1/${path.map(encodeURIComponent).join("/")}`, options);
}

async function call<T>(method: Method, path: Path, options: RequestOptions): Promise<T> {
  const used = key;
  try {
    return await request<T>(used, method, path, options);
  } catch (error) {
    if (isWhetstoneError(error, "UNAUTHENTICATED") && used === key) {
      signOut();
      onRefused();
    }
    throw error;
  }
}

export function get<T>(path: Path, query: RequestOptions["query"] = {}, signal?: AbortSignal): Promise<T> {
  return call("GET", path, { query, signal, timeoutMs: 30_000 });
}

/** It waits long, since a model may have to answer first. */
export function send<T>(method: Method, path: Path, body?: unknown, options?: RequestOptions): Promise<T> {
  return call(method, path, { body, timeoutMs: 300_000, ...options });
}

/** Every page of a list. */
export async function getAll<T>(path: Path, query: RequestOptions["query"] = {}, signal?: AbortSignal): Promise<T[]> {
  const items: T[] = [];
  let cursor: string | undefined;
  do {
    const page = await get<ApiPage<T>>(path, { ...query, limit: 1000, cursor }, signal);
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

export function signOut(): void {
  key = undefined;
  writeStored("sessionStorage", "key");
  writeStored("localStorage", "key");
}

/** For when the server turns the key away, or begins to ask for one. */
export function whenRefused(listener: () => void): void {
  onRefused = listener;
}
