import { jsonHeaders } from "../errors.js";
import { describeWithLangfuse } from "../langfuse/openapi.js";
import { type Route, route } from "../route.js";
import { fields } from "../schemas/common.js";
import { blindTestRoutes } from "./blind-tests.js";
import { chatRoute } from "./chat.js";
import { datasetRoutes } from "./datasets.js";
import { draftRoutes } from "./drafts.js";
import { feedbackRoutes } from "./feedback.js";
import { improvementRoutes } from "./improvements.js";
import { labelRoutes } from "./labels.js";
import { operationRoutes } from "./operations.js";
import { promptRoutes } from "./prompts.js";
import { recordingRoutes } from "./recording.js";
import { reviewRoutes } from "./reviews.js";
import { rolloutRoutes } from "./rollouts.js";
import { runRoutes } from "./runs.js";
import { servingRoutes } from "./serving.js";
import { standingRoute } from "./standing.js";
import { storedDatasetRoutes } from "./stored-datasets.js";
import { trialRoutes } from "./trials.js";
import { versionRoutes } from "./versions.js";

let described: Buffer<ArrayBuffer> | undefined;

const declared = [
  ...servingRoutes,
  chatRoute,
  ...recordingRoutes,
  ...promptRoutes,
  ...versionRoutes,
  ...labelRoutes,
  standingRoute,
  ...trialRoutes,
  ...feedbackRoutes,
  ...reviewRoutes,
  ...runRoutes,
  ...blindTestRoutes,
  ...datasetRoutes,
  ...storedDatasetRoutes,
  ...draftRoutes,
  ...rolloutRoutes,
  ...improvementRoutes,
  ...operationRoutes,
] as const;

/** For each route: its method and path, what it takes and what it replies. */
export type Endpoint = NonNullable<(typeof declared)[number]["types"]>;

export const routes: readonly Route[] = [
  ...declared,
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
