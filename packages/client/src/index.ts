export type {
  ApiCaller,
  ApiFailure,
  ApiFeedback,
  ApiPage,
  ApiRendered,
  ApiStanding,
  ApiTrial,
  ApiVariable,
  ErrorCode,
  ExecutionRecord,
  FeedbackDataset,
  FeedbackRecord,
  FeedbackType,
  Message,
  ModelRequest,
  Move,
  Place,
  Prompt,
  PromptInput,
  ReviewItem,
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
  TrendStep,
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
