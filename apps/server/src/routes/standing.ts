import type { ApiStanding } from "@x/core";
import type { Whetstone } from "@x/integration";
import * as z from "zod";
import { unlessAbsent } from "../errors.js";
import { route } from "../route.js";
import { count, named, sent, share } from "../schemas/common.js";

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
    sets: z.array(z.array(z.object({ name: z.string(), from: count, to: count }))).optional(),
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
    const numberOf = async (id: string, of = name) => (await prompts.get({ name: of, id })).number;
    const labels = [];
    for (const [label, id] of Object.entries(ids)) {
      const back = await prompts.rollback(name, { label, dryRun: true }).catch(unlessAbsent);
      labels.push({ label, version: await numberOf(id), previous: back?.to ? await numberOf(back.to) : undefined });
    }
    const id = ids.production ?? ((await prompts.servesHead(name)) ? head.id : undefined);
    const numbered = (await prompts.setsOf(name)).map((set) =>
      Promise.all(
        set.map(async ({ name, from, to }) => ({
          name,
          from: await numberOf(from, name),
          to: await numberOf(to, name),
        })),
      ),
    );
    const sets = numbered.length > 0 ? await Promise.all(numbered) : undefined;
    if (id === undefined) return { labels, sets };
    const health = caller.scopes.includes("admin") ? await healthOf(whetstone, name, id) : undefined;
    return { served: await numberOf(id), labels, sets, health };
  },
});
