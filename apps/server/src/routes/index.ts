import { datasetRoutes } from "../dashboard/datasets.js";
import { promptViewRoutes } from "../dashboard/prompts.js";
import { reviewRoutes } from "../dashboard/reviews.js";
import { jsonHeaders } from "../errors.js";
import { describeWithLangfuse } from "../langfuse/openapi.js";
import { type Route, route } from "../route.js";
import { fields } from "../schemas/common.js";
import { feedbackRoutes } from "./feedback.js";
import { labelRoutes } from "./labels.js";
import { operationRoutes } from "./operations.js";
import { promptRoutes } from "./prompts.js";
import { recordingRoutes } from "./recording.js";
import { rolloutRoutes } from "./rollouts.js";
import { runRoutes } from "./runs.js";
import { servingRoutes } from "./serving.js";
import { versionRoutes } from "./versions.js";

let described: Buffer | undefined;

export const routes: readonly Route[] = [
  ...servingRoutes,
  ...recordingRoutes,
  ...promptRoutes,
  ...versionRoutes,
  ...labelRoutes,
  ...promptViewRoutes,
  ...feedbackRoutes,
  ...reviewRoutes,
  ...runRoutes,
  ...datasetRoutes,
  ...rolloutRoutes,
  ...operationRoutes,
  route({
    id: "getOpenApi",
    summary: "Get this file",
    method: "GET",
    path: "/openapi.json",
    scope: "none",
    reply: fields,
    async handle() {
      described ??= Buffer.from(JSON.stringify(describeWithLangfuse(routes)));
      return new Response(described, { headers: jsonHeaders });
    },
  }),
];
