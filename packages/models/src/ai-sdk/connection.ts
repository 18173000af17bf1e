import { parseBaseUrl } from "../hosted/base-url.js";
import type { Named } from "../name-of.js";
import { type Secrets, secretsOf } from "../secrets.js";

/** What it takes to speak of a model without giving its key away. */
export interface Connection extends Named {
  readonly secrets: Secrets;
  readonly keyHint: string;
}

/** The official providers keep their address and headers here. No specification promises it, so all is optional. */
interface ProviderConfig {
  readonly baseURL?: string;
  readonly url?: (options: { path: string; modelId: string }) => string;
  readonly headers?: unknown;
}

/** Learns what it can of the server and the keys of an AI SDK model that was made elsewhere. */
export function connectionOf(model: { readonly provider: string; readonly modelId: string }): Connection {
  const { provider, modelId } = model;
  const { baseURL, url: urlOf, headers } = (model as { config?: ProviderConfig }).config ?? {};
  const url = parseBaseUrl(String(baseURL ?? ifSet(() => urlOf?.({ path: "", modelId }))));
  const sent = ifSet(() => (typeof headers === "function" ? headers() : headers));
  // Headers that are fetched cannot be read here. If fetching them fails, the first call reports it.
  if (sent instanceof Promise) sent.catch(() => {});
  const keys = Object.entries(sent ?? {})
    .filter(([name, value]) => value && /auth|key|token|secret/i.test(name))
    .map(([, value]) => String(value).replace(/^(Bearer|Basic) /, ""));
  const secrets = secretsOf([...keys, ...(url?.secrets ?? [])]);
  return {
    id: `${provider}:${modelId}`,
    endpoint: url && secrets.hideInAnswer(url.base),
    secrets,
    keyHint: "Check the key that the provider was given.",
  };
}

/** A provider throws for a setting that is missing, and will again on the first call, where that is reported. */
function ifSet<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
