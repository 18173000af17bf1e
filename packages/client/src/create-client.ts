import { type Api, createApi } from "./api.js";
import type { Connection } from "./http.js";

export type ClientOptions = Connection;
export type Client = Api;

export function createClient(options: ClientOptions): Client {
  return createApi(options);
}
