import { credentialsIn, endpointWith } from "../extras.js";
import { parseBaseUrl } from "../hosted/base-url.js";
import type { Named } from "../name-of.js";
import type { ModelOptions } from "../options.js";
import { keysIn, type Secrets, secretsOf } from "../secrets.js";

/** What it takes to speak of a model without giving its key away. */
export interface Connection extends Named {
  readonly secrets: Secrets;
  readonly keyHint: string;
  /** What to check when the server cannot be reached, where that is more than its address. */
  readonly reachHint?: string;
  /** The headers that each call must be given, with their names in lower case. */
  readonly headers?: Readonly<Record<string, string>>;
}

/** The official providers keep their address and headers here. No specification promises it, so all is optional. */
interface ProviderConfig {
  readonly baseURL?: string;
  readonly url?: (options: { path: string; modelId: string }) => string;
  readonly headers?: unknown;
}

/** Learns what it can of the server and the keys of an AI SDK model that was made elsewhere. */
export function connectionOf(
  model: { readonly provider: string; readonly modelId: string },
  options: ModelOptions = {},
): Connection {
  const { provider, modelId } = model;
  const { baseURL, url: urlOf, headers } = (model as { config?: ProviderConfig }).config ?? {};
  const url = parseBaseUrl(String(baseURL ?? ifSet(() => urlOf?.({ path: "", modelId }))));
  const sent = ifSet(() => (typeof headers === "function" ? headers() : headers));
  // Headers that are fetched cannot be read here. If fetching them fails, the first call reports it.
  if (sent instanceof Promise) sent.catch(() => {});
  const secrets = secretsWith([...keysIn(sent ?? {}), ...(url?.secrets ?? [])], options);
  return {
    id: `${provider}:${modelId}`,
    endpoint: url && endpointWith(secrets.hideInAnswer(url.base), url.selectors),
    secrets,
    headers: inLowerCase(options.headers),
    keyHint: "Check the key that the provider was given.",
  };
}

/** These keys, and the secrets in the options' headers and body fields. */
export function secretsWith(keys: readonly string[], { headers = {}, extraBody }: ModelOptions): Secrets {
  return secretsOf([...keys, ...keysIn(headers), ...credentialsIn(extraBody)], Object.values(headers));
}

export function inLowerCase(headers: Readonly<Record<string, string>> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

/** A provider throws for a setting that is missing, and will again on the first call, where that is reported. */
function ifSet<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
