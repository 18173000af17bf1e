import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { WhetstoneError } from "@x/core";
import { createApp } from "./app.js";
import { json, jsonHeaders, Refusal } from "./errors.js";
import { createSiteGuard, isLoopback } from "./guards/site.js";
import { refuseUnreadable } from "./guards/unreadable.js";
import { keepSettling } from "./langfuse/traces.js";
import { createServices, type ServerOptions } from "./services.js";

export interface Server {
  readonly url: string;
  /** As of its start. */
  readonly keysRequired: boolean;
  /** Takes no new request, and waits for those under way. After `graceMs`, 10 s by default, it cuts them off. */
  close(options?: { readonly graceMs?: number }): Promise<void>;
}

/** Resolves once it listens. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const { whetstone, host = "127.0.0.1", port = 4747, allowedHosts = [] } = options;
  const guardSite = createSiteGuard(options);
  const { exist: keysRequired } = await whetstone.keys.read();
  const exposed = [host, ...allowedHosts].find((name) => !isLoopback(name));
  if (exposed !== undefined && !keysRequired) {
    throw new WhetstoneError("INVALID_ARGUMENT", `Others could reach the server at "${exposed}", and it has no keys.`, {
      hint: 'Run "whetstone keys create NAME --scope admin" first.',
    });
  }
  const services = createServices(options, !keysRequired);
  const { headersMs, bodyMs } = services.limits;
  const answer = getRequestListener(createApp(services).fetch as Parameters<typeof getRequestListener>[0], {
    errorHandler(thrown) {
      const unread = thrown instanceof Error && thrown.name === "RequestError";
      const { error, status } = services.explain(unread ? new Refusal("INVALID_ARGUMENT", "Not a valid URL.") : thrown);
      return json({ error }, status);
    },
  });
  const timeouts = {
    headersTimeout: headersMs,
    // For a body that no route reads. The second lets a route's own refusal, which says why, come first.
    requestTimeout: headersMs + bodyMs + 1000,
    connectionsCheckingInterval: Math.ceil(Math.min(headersMs / 4, 1000)),
    // Longer than the minute for which proxies keep a connection, or they would send on one that is closing.
    keepAliveTimeout: 65_000,
  };
  const server = createServer(timeouts, (request, response) => {
    try {
      if (!guardSite(request, response)) void answer(request, response);
    } catch (thrown) {
      const { error, status } = services.explain(thrown);
      response.writeHead(status, jsonHeaders).end(JSON.stringify({ error }));
    }
  });
  const sockets = new Set<Socket>();
  server.on("clientError", refuseUnreadable).on("connection", (socket) => {
    sockets.add(socket.once("close", () => sockets.delete(socket)));
  });
  await once(server.listen(port, host), "listening").catch((cause: NodeJS.ErrnoException) => {
    const why = cause.code === "EADDRINUSE" ? "the port is in use" : cause.message;
    throw new WhetstoneError("INVALID_ARGUMENT", `The server cannot listen on port ${port} of ${host}: ${why}.`, {
      hint: "Choose another with --port or --host; --port 0 takes any that is free.",
      cause,
    });
  });
  server.once("close", keepSettling(services));
  const bound = server.address() as AddressInfo;
  return {
    url: `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`,
    keysRequired,
    async close({ graceMs = 10_000 } = {}) {
      // Browsers connect ahead of need, and Node takes such a connection for a busy one.
      for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
      // A connection whose request has been answered would otherwise be kept for the next.
      const sweep = setInterval(() => server.closeIdleConnections(), 10);
      const cut = setTimeout(() => server.closeAllConnections(), graceMs);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(sweep);
      clearTimeout(cut);
    },
  };
}
