import type { ImprovementDecision } from "@x/core";
import * as z from "zod";
import { route } from "../route.js";
import { count, key, name, pageOf, paging, sent, time } from "../schemas/common.js";

const decision = sent<ImprovementDecision>("ImprovementDecision", {
  name: z.string(),
  at: time,
  action: z.enum(["passed-over", "queued", "proposed", "rolled-out", "discarded", "failed"]),
  reason: z.string(),
  version: z.string().optional(),
  run: z.string().optional(),
  rollout: z.string().optional(),
  rows: z
    .object({ used: count, injections: count, overUserShare: count, incomplete: count, overLimit: count })
    .optional(),
});

/** The reason of a failure is a run's error, which may name the model's address or folder. */
const shown = (found: ImprovementDecision): ImprovementDecision =>
  found.action === "failed" ? { ...found, reason: 'It failed. "whetstone runs decisions" has the details.' } : found;

export const improvementRoutes = [
  route({
    id: "listImprovements",
    summary: "List what self-improvement decided in the last 90 days, newest first",
    method: "GET",
    path: "/v1/improvements",
    scope: "admin",
    query: z.strictObject({ name: key.optional(), ...paging }),
    reply: pageOf(decision),
    async handle({ query }, { whetstone }) {
      const { items, next } = await whetstone.improvements.decisions(query);
      return { items: items.map(shown), next };
    },
  }),
  route({
    id: "startImprovement",
    summary: "Queue an improvement of a prompt from its feedback; the decision says why if there is none",
    method: "POST",
    path: "/v1/improvements",
    scope: "admin",
    body: z.strictObject({ name }),
    reply: decision,
    async handle({ body }, { whetstone }) {
      await whetstone.forServer.requireOwnEmbedder((await whetstone.served(body.name)).version.prompt);
      return whetstone.improvements.start(body.name);
    },
  }),
] as const;
