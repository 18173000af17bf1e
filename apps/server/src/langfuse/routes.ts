import * as z from "zod";
import { type Route, route } from "../route.js";
import { count } from "../schemas/common.js";
import { promptRoutes } from "./prompts.js";
import { scoreRoutes } from "./scores.js";
import { traceRoute } from "./traces.js";

const owner = { id: "whetstone", name: "Whetstone" };
const named = z.object({ id: z.string(), name: z.string() });

export const langfuseRoutes: readonly Route[] = [
  ...promptRoutes,
  ...scoreRoutes,
  traceRoute,
  route({
    id: "langfuseProjects",
    summary: "Check a key as Langfuse's SDKs do: the store is the one project",
    method: "GET",
    path: "/api/public/projects",
    scope: "any",
    reply: z.object({ data: z.array(named.extend({ organization: named, metadata: z.object({}) })) }),
    handle: async () => ({ data: [{ ...owner, organization: owner, metadata: {} }] }),
  }),
  route({
    id: "langfuseNotKept",
    summary: "Count what came by Langfuse's routes and was not kept",
    method: "GET",
    path: "/api/public/whetstone/not-kept",
    scope: "admin",
    reply: z.object({
      otherSpans: count,
      refusedGenerations: count,
      refusedScores: count,
      ignoredScores: count,
      unmatchedScores: count,
      ambiguousCorrections: count,
      otherEvents: count,
    }),
    handle: (_, { whetstone }) => whetstone.forServer.langfuse.notKept(),
  }),
];
