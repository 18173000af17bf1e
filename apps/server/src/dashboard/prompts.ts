import {
  type ApiStanding,
  type ApiTrial,
  type ApiVariable,
  isSlot,
  isWhetstoneError,
  optionalVariables,
  variablesOf,
} from "@x/core";
import type { Whetstone } from "@x/integration";
import * as z from "zod";
import { route } from "../route.js";
import { count, fields, named, pageOf, sent, share } from "../schemas/common.js";
import { toolCall } from "../schemas/prompt.js";
import { versionRef, versionText } from "../schemas/versions.js";
import { findServed } from "../served.js";

const versioned = named.extend({ version: versionText });

function unlessAbsent(error: unknown): undefined {
  if (!isWhetstoneError(error, "NOT_FOUND")) throw error;
}

async function healthOf(whetstone: Whetstone, name: string, version: string): Promise<ApiStanding["health"]> {
  const [measured] = await whetstone.records.performance({ name, version });
  if (!measured) return undefined;
  const { executions, success, satisfaction, latencyMs } = measured;
  const { minSuccess } = (await whetstone.config()).improvement;
  const [low, high] = success.interval;
  return {
    state: low >= minSuccess ? "healthy" : high < minSuccess ? "failing" : "unclear",
    minSuccess,
    executions,
    success: success.rate,
    satisfaction: satisfaction?.mean,
    rated: satisfaction?.rated ?? 0,
    medianLatencyMs: latencyMs?.p50,
  };
}

export const promptViewRoutes = [
  route({
    id: "getStanding",
    summary: "Get what a prompt serves, where each label would roll back to and, for an admin, its health",
    method: "GET",
    path: "/v1/prompts/{name}/standing",
    scope: "read",
    params: named,
    reply: sent<ApiStanding>("Standing", {
      served: count.optional(),
      labels: z.array(z.object({ label: z.string(), version: count, previous: count.optional() })),
      health: z
        .object({
          state: z.enum(["healthy", "failing", "unclear"]),
          minSuccess: share,
          executions: count,
          success: share,
          satisfaction: share.optional(),
          rated: count,
          medianLatencyMs: z.number().optional(),
        })
        .optional(),
    }),
    async handle({ params, caller }, { whetstone }) {
      const { prompts } = whetstone;
      const { name, head, labels: ids } = await prompts.info(params.name);
      const numberOf = async (id: string) => (await prompts.get({ name, id })).number;
      const labels = [];
      for (const [label, id] of Object.entries(ids)) {
        const back = await prompts.rollback(name, { label, dryRun: true }).catch(unlessAbsent);
        labels.push({ label, version: await numberOf(id), previous: back?.to ? await numberOf(back.to) : undefined });
      }
      const id = ids.production ?? ((await prompts.history(name, "production")).length > 0 ? undefined : head.id);
      if (id === undefined) return { labels };
      const health = caller.scopes.includes("admin") ? await healthOf(whetstone, name, id) : undefined;
      return { served: await numberOf(id), labels, health };
    },
  }),
  route({
    id: "listVariables",
    summary: "List the variables that a version takes",
    method: "GET",
    path: "/v1/prompts/{name}/versions/{version}/variables",
    scope: "read",
    params: versioned,
    reply: pageOf(sent<ApiVariable>("Variable", { name: z.string(), optional: z.boolean(), json: z.boolean() })),
    async handle({ params }, { whetstone }) {
      const { prompt } = await whetstone.prompts.get(versionRef(params.name, params.version));
      const slots = prompt.sections.filter(isSlot).map(({ slot }) => slot);
      const items = variablesOf(prompt).map((name) => {
        const types = [Object(prompt.inputSchema?.properties)[name]?.type ?? "string"].flat();
        const json = slots.includes(name) || (name === "history" && !!prompt.dotprompt) || !types.includes("string");
        return { name, optional: optionalVariables(prompt).includes(name), json };
      });
      return { items };
    },
  }),
  route({
    id: "tryVersion",
    summary: "Run a version on the server's own model, and record nothing",
    method: "POST",
    path: "/v1/prompts/{name}/versions/{version}/try",
    scope: "admin",
    params: versioned,
    body: z.strictObject({ variables: fields.optional() }),
    reply: sent<ApiTrial>("Trial", {
      text: z.string(),
      toolCalls: z.array(toolCall).optional(),
      finishReason: z.enum(["stop", "length", "tool-calls", "content-filter", "other"]).optional(),
      usage: z.object({ inputTokens: count, outputTokens: count }).optional(),
      cost: z.number().optional(),
      latencyMs: z.number(),
      refusal: z.string().optional(),
      flagged: z.array(z.string()),
    }),
    async handle({ params, body, context }, { whetstone }) {
      const { version } = await findServed(whetstone, params.name, params);
      await whetstone.forServer.requireOwnEmbedder(version.prompt);
      return whetstone.forServer.tryServed(version, body.variables ?? {}, { signal: context.req.raw.signal });
    },
  }),
];
