import { definePrompt, type PromptInput, type WhetstoneError } from "@x/core";
import { onTestFinished } from "vitest";
import { type ClientOptions, createClient } from "../src/index.js";

export const failure = (status: number, code: string, place?: object, headers = {}) =>
  Response.json({ error: { code, message: "No.", place } }, { status, headers });

type Body = ReturnType<typeof JSON.parse>;

const versionOf = (number: number, prompt: PromptInput) => ({
  id: `id-${number}`,
  number,
  prompt: definePrompt(prompt),
});

/** A client, and a stand-in for its server. `intercept` may answer a request in the server's place. */
export function scripted(options: Partial<ClientOptions> = {}) {
  const server = {
    now: 1_000_000,
    served: new Map<string, { version: { id: string } }>(),
    requests: [] as { path: string; headers: Record<string, string>; body: Body }[],
    stored: { executions: new Map(), feedback: new Map(), gaps: new Map() },
    intercept: (() => undefined) as (body: Body, answer: () => Response) => Response | undefined | Promise<unknown>,
    serve(name: string, prompt: PromptInput, { number = 1, query = "", candidate = undefined as PromptInput } = {}) {
      const rollout = candidate && { id: "r1", share: 0.5, candidate: versionOf(2, candidate) };
      server.served.set(`/v1/prompts/${name}/served${query}`, { name, version: versionOf(number, prompt), rollout });
    },
  };
  function answer({ path, headers, body }): Response {
    if (path === "/v1/records") {
      for (const kind in body) for (const record of body[kind]) server.stored[kind].set(record.id, record);
      return Response.json({ executions: 0, feedback: 0 });
    }
    const served = server.served.get(path);
    if (!served) return failure(404, "NOT_FOUND");
    const etag = `"${served.version.id}"`;
    if (headers["if-none-match"] === etag) return new Response(null, { status: 304 });
    return Response.json(served, { headers: { etag } });
  }
  const errors: WhetstoneError[] = [];
  const client = createClient({
    url: "http://127.0.0.1:1",
    key: "secret-key",
    flushSeconds: 60,
    clock: () => server.now,
    onError: (error) => errors.push(error),
    async fetch(url, { headers, body }) {
      const request = { path: url.slice("http://127.0.0.1:1".length), headers, body: body && JSON.parse(`${body}`) };
      server.requests.push(request);
      return (await server.intercept(request.body, () => answer(request))) ?? answer(request);
    },
    ...options,
  });
  onTestFinished(async () => {
    server.intercept = () => undefined;
    await client.close().catch(() => {});
  });
  return { server, client, errors };
}
