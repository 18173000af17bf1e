import { WhetstoneError } from "@x/core";
import type { Dispatcher } from "undici";

type Env = Readonly<Record<string, string | undefined>>;

const loopback = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;
/** The caller's signal bounds a request, and a model may think for longer than undici would wait. */
const patient = { headersTimeout: 0, bodyTimeout: 0 };
const dispatchers = new Map<string, Promise<Dispatcher>>();

/** The proxy that the environment sets for `url`, before `NO_PROXY` is applied. It could not reach this computer. */
export function proxyFor({ protocol, hostname }: URL, env: Env): { variable: string; url: string } | undefined {
  const names = protocol === "https:" ? ["https_proxy", "HTTPS_PROXY"] : ["http_proxy", "HTTP_PROXY"];
  const variable = names.find((name) => env[name]?.trim());
  if (!variable || loopback.test(hostname)) return undefined;
  const given = env[variable]?.trim() ?? "";
  const url = given.includes("://") ? given : `http://${given}`;
  if (URL.canParse(url) && /^https?:/i.test(url)) return { variable, url };
  // The text is not quoted, as it may hold a password.
  throw new WhetstoneError("INVALID_ARGUMENT", `${variable} is not an http:// or https:// address.`, {
    hint: "Write it like http://proxy.example:3128.",
  });
}

/** What sends requests to `url`, directly or through the environment's proxy. Its connections are kept and shared. */
export function dispatcherFor(url: URL, env: Env): Promise<Dispatcher> {
  const proxy = proxyFor(url, env)?.url;
  const noProxy = env.no_proxy || env.NO_PROXY || "";
  const key = proxy ? `${proxy} ${noProxy}` : "";
  const dispatcher =
    dispatchers.get(key) ??
    import("undici").then(({ Agent, EnvHttpProxyAgent }) =>
      proxy
        ? // Many proxies open tunnels for HTTPS only.
          new EnvHttpProxyAgent({ ...patient, httpProxy: proxy, httpsProxy: proxy, noProxy, proxyTunnel: false })
        : new Agent(patient),
    );
  dispatchers.set(key, dispatcher);
  return dispatcher;
}
