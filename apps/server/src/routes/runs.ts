import { type RunSummary, WhetstoneError } from "@x/core";
import { runRequestSchema } from "@x/integration";
import * as z from "zod";
import { failureOf } from "../errors.js";
import { route } from "../route.js";
import { identified, key, pageOf, paging } from "../schemas/common.js";
import { outcome, run, runChanges, runRow, runSummary } from "../schemas/runs.js";

function causeOf(status: number): string {
  if (status === 429) return "is limiting requests. Try again later, or have the limit raised";
  if (status === 402) return "wants more credit on the account";
  if (status === 401 || status === 403) return "refused the server's key";
  if (status === 404) return "does not know the server's model";
  return status >= 500 ? "had a fault of its own. Try again later" : "would not take the requests";
}

/**
 * A run's error is told as a request's would be. One that ran elsewhere may begin with a file's path.
 * @param isAdmin Who may read the rows may also read what the provider said of them.
 */
function shown<Run extends RunSummary>(found: Run, isAdmin = false): Run {
  if (!found.error) return found;
  const { code = "SERVER_FAILED", message } = found.error;
  const told = (message: string) => ({ ...found, error: { ...found.error, message } });
  const [, http, said] = /\(HTTP ([45]\d\d)\)(?:: (.*))?/.exec(message) ?? [];
  if (http) {
    const quoted = isAdmin && said && code !== "KEY_REFUSED" ? ` It said: ${said}` : "";
    return told(`The model's provider answered with status ${http}: it ${causeOf(Number(http))}.${quoted}`);
  }
  const { status, error } = failureOf(new WhetstoneError(code, message));
  if (status < 500 && found.origin !== "direct") return found;
  const cause = status > 500 ? error.message : code === "TOO_MANY_ERRORS" ? "Every row that was tried failed." : "";
  return told(`${cause} "whetstone runs show ${found.id}" has the details.`.trim());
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
      return { items: items.map((each) => shown(each)), next };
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
    handle: async ({ params }, { whetstone }) => shown(await whetstone.runs.get(params.id), true),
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
    id: "compareRuns",
    summary: "Say what differs from an earlier run, and which rows scored differently",
    method: "GET",
    path: "/v1/runs/{id}/changes",
    scope: "admin",
    params: identified,
    query: z.strictObject({ since: key }),
    reply: runChanges,
    handle: ({ params, query }, { whetstone }) => whetstone.runs.compare(query.since, params.id),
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
