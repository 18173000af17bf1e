import { WhetstoneError } from "@x/core";
import { type Connection, inLowerCase, secretsWith } from "../ai-sdk/connection.js";
import { endpointWith } from "../extras.js";
import type { ModelOptions } from "../options.js";
import { keysIn } from "../secrets.js";
import { parseBaseUrl } from "./base-url.js";
import { dispatcherFor, proxyFor } from "./dispatcher.js";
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
export function findServer(vendor: Vendor, id: string, options: ModelOptions): Server {
  const { baseUrl, apiKey, env = process.env } = options;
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
  const secrets = secretsWith([key, ...url.secrets], options);
  const address = new URL(baseURL);
  const { origin, pathname } = address;
  const endpoint = origin + secrets.hideInAnswer(pathname.replace(/\/+$/, "")).replace(/\/sk-[^/]{6,}/g, "/[redacted]");
  const keyHint = apiKey === undefined ? `${key ? "Check" : "Set"} ${keyVariable}.` : "Check the key that was given.";
  if (official && !key && keysIn(options.headers).length === 0) {
    throw new WhetstoneError("KEY_REFUSED", `${id} at ${endpoint} needs a key.`, {
      hint: `Set ${keyVariable}, or name another server in ${urlVariable}.`,
    });
  }
  if (/[^ -~]/.test(key)) {
    const problem = `The key for ${id} at ${endpoint} holds a line break or a character outside ASCII.`;
    throw new WhetstoneError("KEY_REFUSED", problem, { hint: keyHint });
  }
  const headers = {
    ...(isAzure(address, url.query) && key && !isJwt(key) && { "api-key": key }),
    ...(url.authorization && { authorization: url.authorization }),
    ...inLowerCase(options.headers),
  };
  const proxy = proxyFor(address, env);
  const reachHint =
    proxy && `Check the base URL, and the proxy in ${proxy.variable}. NO_PROXY lists the hosts that bypass it.`;
  return {
    baseURL,
    apiKey: key,
    fetch: httpFetch(url, headers, () => dispatcherFor(address, env)),
    official,
    connection: { id, endpoint: endpointWith(endpoint, url.selectors), secrets, keyHint, reachHint },
  };
}

/** Azure's dated API reads a key only from `api-key`. Behind a gateway, its query still gives it away. */
function isAzure({ hostname }: URL, query: string): boolean {
  return /\.(azure\.(com|us|cn)|azure-api\.net)$/.test(hostname) || new URLSearchParams(query).has("api-version");
}

/** A token of Microsoft Entra is valid only as a bearer token. */
const isJwt = (key: string) => /^eyJ[\w-]+\.[\w-]+\./.test(key);
