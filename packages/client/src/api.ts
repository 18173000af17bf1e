import { type Connection, createSend, type Method, type RequestOptions, type Send } from "./http.js";

export interface Api {
  /** Calls any route, such as `request("GET", "/v1/prompts")`, once. A failure is a `WhetstoneError`. */
  request<T>(method: Method, path: string, options?: RequestOptions): Promise<T>;
}

/** A client's `request` alone. A bundle that uses only this holds no cache, renderer or recorder. */
export function createApi(connection: Connection): Api {
  return apiOver(createSend(connection));
}

export function apiOver(send: Send): Api {
  return {
    request: async <T>(method: Method, path: string, options?: RequestOptions) =>
      (await send<T>(method, path, options)).data as T,
  };
}
