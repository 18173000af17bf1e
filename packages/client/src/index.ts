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
  Scope,
  Served,
  ServedVersion,
  Variables,
  Version,
} from "@x/core";
export { isWhetstoneError, WhetstoneError } from "@x/core";
export { type Api, createApi } from "./api.js";
export { type Client, type ClientOptions, createClient } from "./create-client.js";
export type { Connection, Method, RequestOptions } from "./http.js";
export { RequestError } from "./request-error.js";
