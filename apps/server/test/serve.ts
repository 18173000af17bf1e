import { connect } from "node:net";
import { scriptedModel } from "@x/core";
import { createWhetstone, type WhetstoneOptions } from "@x/integration";
import { expect, onTestFinished } from "vitest";
import { type ServerOptions, startServer } from "../src/index.js";
import { routes } from "../src/routes/index.js";
import { failure } from "../src/schemas/common.js";

interface Sent {
  key?: string;
  headers?: Record<string, string>;
}

/** A server on a free loopback port, with a scripted model. Every JSON reply is held against its route's schema. */
export async function serve(options: Partial<ServerOptions> = {}, facade: WhetstoneOptions = {}) {
  const model = scriptedModel(({ messages }) => messages.at(-1)?.content ?? "");
  const whetstone = await createWhetstone({ db: ":memory:", model, env: {}, metrics: options.metrics, ...facade });
  onTestFinished(() => whetstone.close());
  const logged: unknown[] = [];
  const server = await startServer({ whetstone, port: 0, onError: (error) => logged.push(error), ...options });
  onTestFinished(() => server.close({ graceMs: 0 }));

  async function call(request: string, body?: unknown, { key, headers }: Sent = {}) {
    const [method, path] = request.split(" ");
    const response = await fetch(server.url + path, {
      method,
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }), ...headers },
      body: body === undefined || typeof body === "string" || body instanceof Buffer ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const reply = text && response.headers.get("content-type") === "application/json" ? JSON.parse(text) : text;
    const declared = routes.find(
      (each) => each.method === method && new RegExp(`^${each.path.replace(/{\w+}/g, "[^/?]+")}(\\?|$)`).test(path),
    );
    // Parsing drops what a schema does not declare.
    if (declared && text && path !== "/health" && response.headers.get("content-type") !== "text/event-stream") {
      expect((response.ok ? declared.reply : failure).parse(reply)).toEqual(reply);
    }
    return { status: response.status, headers: response.headers, body: reply, error: reply.error };
  }

  /** Sends bytes as they are. `answered` has the first that come back, and `closed` all of them. */
  function socket(bytes: string | Buffer) {
    const client = connect(Number(new URL(server.url).port), "127.0.0.1");
    onTestFinished(() => void client.destroy());
    let received = "";
    client.on("error", () => {}).on("data", (chunk) => (received += chunk));
    const closed = new Promise<string>((resolve) => client.on("close", () => resolve(received)));
    const answered = new Promise<string>((resolve) => client.once("data", () => resolve(received)));
    client.write(bytes);
    return { client, answered, closed, received: () => received };
  }

  const newKey = async (...scopes: ("read" | "record" | "execute" | "admin")[]) =>
    (await whetstone.keys.create({ name: scopes.join(), scopes })).secret;
  return { whetstone, model, server, logged, call, socket, newKey };
}

export const head = (line: string, ...headers: string[]) =>
  [`${line} HTTP/1.1`, "Host: localhost", "Content-Type: application/json", ...headers, "", ""].join("\r\n");
