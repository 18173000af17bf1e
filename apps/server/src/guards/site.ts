import type { IncomingMessage, ServerResponse } from "node:http";
import { isIP } from "node:net";
import { WhetstoneError } from "@x/core";
import { Refusal } from "../errors.js";
import type { ServerOptions } from "../services.js";

export function isLoopback(host: string): boolean {
  return host === "localhost" || host === "::1" || (isIP(host) === 4 && host.startsWith("127."));
}

/**
 * Keeps other sites' pages out, which could otherwise reach a server on the user's own machine: by a form or a fetch,
 * which Origin gives away, or by pointing their own name at it, which Host does. No page can forge an IP address.
 * The guard throws, or sets the headers that an allowed origin needs and says whether it has answered a preflight.
 */
export function createSiteGuard({ host, allowedHosts = [], allowedOrigins = [] }: Omit<ServerOptions, "whetstone">) {
  const proxies = new Set(allowedHosts.map(checkedHost));
  const names = new Set(["localhost", host?.toLowerCase(), ...proxies]);
  const origins = new Set(allowedOrigins.map(checkedOrigin));
  let lastAllowed = "localhost";

  function isOwn(origin: string, addressed: string): boolean {
    if (origin === `http://${addressed}` || origin === `https://${addressed}`) return true;
    // A proxy may put the server's address in Host.
    return [...proxies].some((name) => origin === `https://${name}`);
  }

  return ({ headers, method }: IncomingMessage, response: ServerResponse): boolean => {
    const { host: addressed = "", origin } = headers;
    if (addressed !== lastAllowed) {
      const name = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d{1,5})?$/i.exec(addressed)?.slice(1).join("") ?? "";
      if (!isIP(name) && !names.has(name.toLowerCase())) {
        throw new Refusal("FORBIDDEN", "The server does not answer to this host name.", {
          hint: "Start it with --allow-host NAME.",
        });
      }
      lastAllowed = addressed;
    }
    if (origin === undefined || isOwn(origin, addressed)) return false;
    if (!origins.has(origin)) {
      throw new Refusal("FORBIDDEN", "Pages of this origin may not call the server.", {
        hint: "Start it with --allow-origin ORIGIN.",
      });
    }
    response.setHeader("access-control-allow-origin", origin);
    response.setHeader("access-control-expose-headers", "etag, retry-after");
    response.setHeader("vary", "origin");
    if (method !== "OPTIONS") return false;
    response.writeHead(204, {
      "access-control-allow-methods": "GET, POST, PUT, PATCH, DELETE",
      "access-control-allow-headers": "authorization, *",
      "access-control-max-age": "600",
    });
    response.end();
    return true;
  };
}

function checkedHost(given: string): string {
  if (/^[\w.-]+$/.test(given)) return given.toLowerCase();
  throw new WhetstoneError("INVALID_ARGUMENT", `${JSON.stringify(given)} is not a host name.`, {
    hint: "Give it with no scheme, port or wildcard, such as prompts.example.com.",
  });
}

function checkedOrigin(given: string): string {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (url && url.href === `${url.origin}/` && !url.host.includes("*")) return url.origin;
  throw new WhetstoneError("INVALID_ARGUMENT", `${JSON.stringify(given)} is not an origin.`, {
    hint: "Give a scheme and a host with no path or wildcard, such as https://app.example.com.",
  });
}
