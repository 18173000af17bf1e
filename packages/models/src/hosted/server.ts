import { WhetstoneError } from "@x/core";
import type { Connection } from "../ai-sdk/connection.js";
import type { ModelOptions } from "../options.js";
import { secretsOf } from "../secrets.js";
import { parseBaseUrl } from "./base-url.js";
import { httpFetch } from "./http-fetch.js";

const vendors = {
  openai: { url: "https://api.openai.com/v1", urlVariable: "OPENAI_BASE_URL", keyVariable: "OPENAI_API_KEY" },
  anthropic: {
    url: "https://api.anthropic.com/v1",
    urlVariable: "ANTHROPIC_BASE_URL",
    keyVariable: "ANTHROPIC_API_KEY",
  },
};

export type Vendor = keyof typeof vendors;

export interface Server {
  readonly baseURL: string;
  /** Empty where there is none. Left undefined, a provider would look in the process's environment by itself. */
  readonly apiKey: string;
  readonly fetch: typeof fetch;
  /** Whether this is the vendor's own server. */
  readonly official: boolean;
  readonly connection: Connection;
}

/** Settles which server the model `id` lives on and with what key, without contacting it. */
export function findServer(vendor: Vendor, id: string, { baseUrl, apiKey, env = process.env }: ModelOptions): Server {
  const { url: home, urlVariable, keyVariable } = vendors[vendor];
  const url = parseBaseUrl(baseUrl ?? (env[urlVariable]?.trim() || home));
  if (!url) {
    // The text is not quoted, as it may hold a key in a place that cannot be told.
    const source = baseUrl === undefined ? urlVariable : "The base URL";
    throw new WhetstoneError("INVALID_ARGUMENT", `${source} for ${id} is not an http:// or https:// address.`, {
      hint: "Write it like http://localhost:11434/v1.",
    });
  }
  const official = new URL(url.base).origin === new URL(home).origin;
  const versioned = url.base.endsWith("/v1") || (vendor === "openai" && !official);
  const baseURL = versioned ? url.base : `${url.base}/v1`;

  const key = (apiKey ?? env[keyVariable] ?? "").trim();
  const secrets = secretsOf([key, ...url.secrets]);
  const { origin, pathname } = new URL(baseURL);
  const endpoint = origin + secrets.hideInAnswer(pathname.replace(/\/+$/, "")).replace(/\/sk-[^/]{6,}/g, "/[redacted]");
  const keyHint = apiKey === undefined ? `${key ? "Check" : "Set"} ${keyVariable}.` : "Check the key that was given.";
  if (official && !key) {
    throw new WhetstoneError("KEY_REFUSED", `${id} at ${endpoint} needs a key.`, {
      hint: `Set ${keyVariable}, or name another server in ${urlVariable}.`,
    });
  }
  if (/[^ -~]/.test(key)) {
    const problem = `The key for ${id} at ${endpoint} holds a line break or a character outside ASCII.`;
    throw new WhetstoneError("KEY_REFUSED", problem, { hint: keyHint });
  }
  return { baseURL, apiKey: key, fetch: httpFetch(url), official, connection: { id, endpoint, secrets, keyHint } };
}
