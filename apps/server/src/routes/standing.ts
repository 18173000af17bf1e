import { type ApiStanding, isWhetstoneError } from "@x/core";
import type { Whetstone } from "@x/integration";
import * as z from "zod";
import { route } from "../route.js";
import { count, named, sent, share } from "../schemas/common.js";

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

export const standingRoute = route({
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
    const id = ids.production ?? ((await prompts.servesHead(name)) ? head.id : undefined);
    if (id === undefined) return { labels };
    const health = caller.scopes.includes("admin") ? await healthOf(whetstone, name, id) : undefined;
    return { served: await numberOf(id), labels, health };
  },
});
