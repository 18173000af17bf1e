import { type RunSummary, WhetstoneError } from "@x/core";
import { runRequestSchema } from "@x/integration";
import * as z from "zod";
import { failureOf } from "../errors.js";
import { route } from "../route.js";
import { identified, key, pageOf, paging } from "../schemas/common.js";
import { outcome, run, runRow, runSummary } from "../schemas/runs.js";

/** A run's error is told as a request's would be. One that ran elsewhere may begin with a file's path. */
function shown<Run extends RunSummary>(found: Run): Run {
  if (!found.error) return found;
  const { code = "SERVER_FAILED", message } = found.error;
  const { status, error } = failureOf(new WhetstoneError(code, message));
  if (status < 500 && found.origin !== "direct") return found;
  const details = `"whetstone runs show ${found.id}" has the details.`;
  return { ...found, error: { ...found.error, message: status > 500 ? `${error.message} ${details}` : details } };
}

export const runRoutes = [
  route({
    id: "listRuns",
    summary: "List runs, newest first",
    method: "GET",
    path: "/v1/runs",
    scope: "read",
    query: z.strictObject({ name: key.optional(), ...paging }),
    reply: pageOf(runSummary),
    async handle({ query }, { whetstone }) {
      const { items, next } = await whetstone.runs.list(query);
      return { items: items.map(shown), next };
    },
  }),
  route({
    id: "startRun",
    summary: "Queue an evaluation, a comparison or an improvement for a worker with the server's model",
    method: "POST",
    path: "/v1/runs",
    scope: "admin",
    body: runRequestSchema,
    reply: run,
    status: 202,
    async handle({ body }, { whetstone }) {
      for (const ref of body.kind === "compare" ? [body.prompt, body.candidate] : [body.prompt]) {
        await whetstone.forServer.requireOwnEmbedder((await whetstone.prompts.get(ref)).prompt);
      }
      return whetstone.runs.start(body);
    },
  }),
  route({
    id: "getRun",
    summary: "Get a run with its diff and candidates",
    method: "GET",
    path: "/v1/runs/{id}",
    scope: "admin",
    params: identified,
    reply: run,
    handle: async ({ params }, { whetstone }) => shown(await whetstone.runs.get(params.id)),
  }),
  route({
    id: "listRunRows",
    summary: "List a finished run's rows",
    method: "GET",
    path: "/v1/runs/{id}/rows",
    scope: "admin",
    params: identified,
    query: z.strictObject({ outcome: outcome.optional(), ...paging }),
    reply: z.object({
      items: z.array(runRow).readonly(),
      next: z.string().optional(),
      missing: z.enum(["pruned", "erased"]).optional(),
    }),
    handle: ({ params, query }, { whetstone }) => whetstone.runs.rows(params.id, query),
  }),
  route({
    id: "cancelRun",
    summary: "Stop a run; one that has ended stays as it is",
    method: "POST",
    path: "/v1/runs/{id}/cancel",
    scope: "admin",
    params: identified,
    reply: run,
    handle: async ({ params }, { whetstone }) => shown(await whetstone.runs.cancel(params.id)),
  }),
] as const;
