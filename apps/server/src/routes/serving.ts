import { hash } from "node:crypto";
import type { ApiRendered, ApiRenderRequest, Served } from "@x/core";
import type { Execution } from "@x/integration";
import * as z from "zod";
import { Refusal } from "../errors.js";
import { route } from "../route.js";
import { answerFields } from "../schemas/answers.js";
import { count, fields, key, name, named, sent, taken } from "../schemas/common.js";
import { message, settings, tool } from "../schemas/prompt.js";
import { served, versionGiven, versionText } from "../schemas/versions.js";
import { findServed } from "../served.js";

const encoded = new WeakMap<Served, { readonly body: Buffer<ArrayBuffer>; readonly etag: string }>();

function encode(found: Served) {
  const body = Buffer.from(JSON.stringify(found));
  const made = { body, etag: `"${hash("sha256", body).slice(0, 32)}"` };
  encoded.set(found, made);
  return made;
}

const choice = { label: name.optional(), version: versionGiven.optional(), variables: fields.optional() };

export const servingRoutes = [
  route({
    id: "getServed",
    summary: "Get what applications serve: a version, and any rollout of its label",
    method: "GET",
    path: "/v1/prompts/{name}/served",
    scope: "read",
    params: named,
    query: z.strictObject({ label: name.optional(), version: versionText.optional() }),
    reply: served,
    responses: { 304: { description: "If-None-Match holds the ETag of what would be sent." } },
    async handle({ params, query, context }, { whetstone }) {
      const found = await findServed(whetstone, params.name, query);
      const { body, etag } = encoded.get(found) ?? encode(found);
      const headers = { etag, "cache-control": "private, no-cache", "content-type": "application/json" };
      const held = context.env.incoming.headers["if-none-match"];
      const isHeld = held === "*" || held?.includes(etag);
      return isHeld ? new Response(null, { status: 304, headers }) : new Response(body, { headers });
    },
  }),
  route({
    id: "renderPrompt",
    summary: "Make the request that a version sends to a model",
    method: "POST",
    path: "/v1/prompts/{name}/render",
    scope: "read",
    params: named,
    body: taken<ApiRenderRequest>("RenderRequest", {
      ...choice,
      model: key.optional().describe("Only chooses the variant: no model is called."),
      trusted: z.array(key).max(1000).optional().describe("Conversations that may hold system messages."),
    }),
    reply: sent<ApiRendered>("Rendered", {
      version: z.object({ id: z.string(), number: count }),
      messages: z.array(message),
      settings: settings.optional(),
      tools: z.array(tool).optional(),
      outputSchema: fields.optional(),
    }),
    async handle({ params, body }, { whetstone }) {
      const { version } = await findServed(whetstone, params.name, body);
      const request = await whetstone.forServer.renderServed(version, body.variables ?? {}, {
        model: body.model,
        trusted: body.trusted,
      });
      return { version: { id: version.id, number: version.number }, ...request };
    },
  }),
  route({
    id: "executePrompt",
    summary: "Run a prompt on the server's own model, and record the execution",
    method: "POST",
    path: "/v1/prompts/{name}/execute",
    scope: "execute",
    params: named,
    body: z.strictObject({ ...choice, user: key.optional(), metadata: fields.optional() }),
    reply: sent<Execution>("Answer", {
      id: z.string(),
      ...answerFields,
      output: z.unknown().optional(),
      sources: z
        .array(z.object({ number: count, id: z.string().optional(), text: z.string(), cited: z.boolean() }))
        .optional(),
      badCitations: z.array(count).optional(),
      name: z.string(),
      version: z.string(),
      rollout: z.string().optional(),
      model: z.string(),
    }),
    async handle({ params, body, context }, { whetstone }) {
      const { version, rollout } = await findServed(whetstone, params.name, body);
      await whetstone.forServer.requireOwnEmbedder(version.prompt);
      if (rollout) await whetstone.forServer.requireOwnEmbedder(rollout.candidate.prompt);
      const suffix = body.version === undefined ? body.label : version.id;
      const ref = suffix === undefined ? params.name : `${params.name}@${suffix}`;
      const { variables = {}, user, metadata } = body;
      const { signal } = context.req.raw;
      return whetstone.execute(ref, variables, { user, metadata, signal }).catch((error) => {
        throw signal.aborted ? new Refusal("CANCELLED", "The caller hung up.", { status: 499 }) : error;
      });
    },
  }),
] as const;
