import type { Route } from "../route.js";
import { labelRoutes } from "./labels.js";
import { promptRoutes } from "./prompts.js";
import { recordingRoutes } from "./recording.js";
import { servingRoutes } from "./serving.js";
import { versionRoutes } from "./versions.js";

export const routes: readonly Route[] = [
  ...servingRoutes,
  ...recordingRoutes,
  ...promptRoutes,
  ...versionRoutes,
  ...labelRoutes,
];
