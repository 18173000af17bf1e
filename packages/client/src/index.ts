export type {
  ApiCaller,
  ApiExecution,
  ApiFailure,
  ApiFeedback,
  ApiPage,
  ApiRecorded,
  ApiRecords,
  ApiRendered,
  ApiRenderRequest,
  ErrorCode,
  ExecutionRecord,
  FeedbackRecord,
  Message,
  ModelRequest,
  Place,
  Prompt,
  PromptInput,
  Rollout,
  RolloutGuardrail,
  RolloutState,
  RunAnswer,
  RunCandidate,
  RunKind,
  RunRequest,
  RunResult,
  RunRow,
  RunRowOutcome,
  RunRows,
  RunSummary,
  Scope,
  Served,
  ServedVersion,
  StoredRun,
  Variables,
  Version,
} from "@x/core";
export { isWhetstoneError, WhetstoneError } from "@x/core";
export { type Api, createApi } from "./api.js";
export { type Client, createClient } from "./create-client.js";
export type { Connection, Method, RequestOptions } from "./http.js";
export { RequestError } from "./request-error.js";
export type { ClientOptions } from "./settings.js";
export type * from "./types.js";
