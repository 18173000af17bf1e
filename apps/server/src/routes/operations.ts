import { type ApiCaller, WhetstoneError } from "@x/core";
import type { ConfigPatch } from "@x/integration";
import * as z from "zod";
import { json } from "../errors.js";
import { route } from "../route.js";
import { sent } from "../schemas/common.js";
import { config, configPatch } from "../schemas/config.js";
import { health, status } from "../schemas/reports.js";

export const operationRoutes = [
  route({
    id: "getCaller",
    summary: "Say what this key may do",
    method: "GET",
    path: "/v1/me",
    scope: "any",
    reply: sent<ApiCaller>("Caller", {
      scopes: z.array(z.enum(["read", "record", "execute", "admin"])),
      keysRequired: z.boolean(),
      keyId: z.string().optional(),
      model: z.string(),
      otherModels: z.array(z.string()).optional(),
    }),
    async handle({ caller: { scopes, key } }, { whetstone }) {
      const [model = "", ...others] = await whetstone.forServer.modelIds();
      const otherModels = others.length > 0 ? others : undefined;
      return { scopes, keysRequired: key !== undefined, keyId: key?.id, model, otherModels };
    },
  }),
  route({
    id: "getConfig",
    summary: "Get the configuration",
    method: "GET",
    path: "/v1/config",
    scope: "admin",
    reply: config,
    handle: (_, { whetstone }) => whetstone.config(),
  }),
  route({
    id: "changeConfig",
    summary: "Change the configuration, for every process that shares the store",
    method: "PATCH",
    path: "/v1/config",
    scope: "admin",
    body: configPatch,
    reply: config,
    handle: ({ body }, { whetstone }) => whetstone.configure(body as ConfigPatch),
  }),
  route({
    id: "getStatus",
    summary: "Say whether the server can reach its store",
    method: "GET",
    path: "/health",
    scope: "none",
    reply: z.object({ status }),
    responses: { 503: { description: "The store cannot be reached.", content: { "application/json": {} } } },
    async handle(_, { gate }) {
      return (await gate.isReady()) ? { status: "ok" as const } : json({ status: "degraded" }, 503);
    },
  }),
  route({
    id: "getHealth",
    summary: "Report on the store, the recorder, the cache, the configuration and the model",
    method: "GET",
    path: "/v1/health",
    scope: "admin",
    reply: health,
    handle: (_, { whetstone }) => whetstone.health(),
  }),
  route({
    id: "getMetrics",
    summary: "Get this server's metrics for Prometheus",
    method: "GET",
    path: "/metrics",
    scope: "read",
    reply: z.string(),
    responses: { 200: { description: "Prometheus's text format.", content: { "text/plain": {} } } },
    async handle(_, { metrics }) {
      if (!metrics) throw new WhetstoneError("NOT_FOUND", "This server was started without metrics.");
      const { registry } = metrics;
      return new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } });
    },
  }),
] as const;
