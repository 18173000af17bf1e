import type { RolloutSettings } from "@x/core";
import * as z from "zod";
import { route } from "../route.js";
import { identified, key, name, pageOf, paging, text } from "../schemas/common.js";
import { fieldsOf } from "../schemas/config.js";
import { rollout, rolloutState } from "../schemas/rollouts.js";
import { versionGiven, versionRef } from "../schemas/versions.js";

export const rolloutRoutes = [
  route({
    id: "listRollouts",
    summary: "List rollouts, newest first",
    method: "GET",
    path: "/v1/rollouts",
    scope: "read",
    query: z.strictObject({ name: key.optional(), state: rolloutState.optional(), ...paging }),
    reply: pageOf(rollout),
    async handle({ query }, { whetstone }) {
      return whetstone.rollouts.list(query);
    },
  }),
  route({
    id: "startRollout",
    summary: "Give a share of users a version, or propose to",
    method: "POST",
    path: "/v1/rollouts",
    scope: "admin",
    body: z.strictObject({
      ...(fieldsOf("rollout", (field) => field.optional()) as {
        [Key in keyof RolloutSettings]: z.ZodOptional<z.ZodType<RolloutSettings[Key], RolloutSettings[Key]>>;
      }),
      name,
      version: versionGiven,
      propose: z.boolean().optional().describe("It then waits for approval."),
      label: name.optional(),
      reason: text.optional(),
      run: key.optional(),
    }),
    reply: rollout,
    status: 201,
    async handle({ body: { name, version, propose, ...options } }, { whetstone }) {
      const candidate = await whetstone.prompts.get(versionRef(name, version));
      return (propose ? whetstone.rollouts.propose : whetstone.startRollout)(name, candidate, options);
    },
  }),
  route({
    id: "getRollout",
    summary: "Get a rollout as of its last check",
    method: "GET",
    path: "/v1/rollouts/{id}",
    scope: "read",
    params: identified,
    reply: rollout,
    handle: ({ params }, { whetstone }) => whetstone.rollouts.get(params.id),
  }),
  route({
    id: "checkRollout",
    summary: "Read a rollout's new records now, and act where they settle it",
    method: "POST",
    path: "/v1/rollouts/{id}/check",
    scope: "admin",
    params: identified,
    reply: rollout,
    handle: ({ params }, { whetstone }) => whetstone.rollouts.check(params.id),
  }),
  route({
    id: "approveRollout",
    summary: "Start a proposed rollout",
    method: "POST",
    path: "/v1/rollouts/{id}/approve",
    scope: "admin",
    params: identified,
    reply: rollout,
    handle: ({ params }, { whetstone }) => whetstone.rollouts.approve(params.id),
  }),
  route({
    id: "stopRollout",
    summary: "Give everybody the baseline again, or reject a proposal",
    method: "POST",
    path: "/v1/rollouts/{id}/stop",
    scope: "admin",
    params: identified,
    body: z.strictObject({ reason: text.optional() }).optional(),
    reply: rollout,
    handle: ({ params, body }, { whetstone }) => whetstone.rollouts.stop(params.id, body),
  }),
] as const;
