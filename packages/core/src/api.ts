// What travels between the server and its clients, where no other type of this package says it already.
import type { ErrorCode, Place } from "./error.js";
import type { ExecutionRecord, FeedbackRecord, SealedRecord } from "./ports/feedback-store.js";
import type { ModelRequest } from "./ports/model.js";
import type { Variables } from "./prompt/template.js";
import type { ServedVersion } from "./serving.js";

/** `read` gets prompts, `record` sends executions and feedback, and `admin` does everything. */
export type Scope = "read" | "record" | "execute" | "admin";

export interface ApiFailure {
  readonly error: {
    readonly code: ErrorCode;
    /** Without the place and the hint. */
    readonly message: string;
    readonly place?: Pick<Place, "line" | "row" | "field">;
    readonly hint?: string;
  };
}

export interface ApiPage<Item> {
  readonly items: readonly Item[];
  /** The `cursor` of the next page. Absent on the last. */
  readonly next?: string;
}

/** What the server makes of a key. */
export interface ApiCaller {
  readonly scopes: readonly Scope[];
  readonly keysRequired: boolean;
  readonly keyId?: string;
  /** The id of the server's model. */
  readonly model: string;
  /** Those of the further models that it may run. Absent where there are none. */
  readonly otherModels?: readonly string[];
}

export interface ApiRenderRequest {
  /** A number, or an id. */
  readonly version?: number | string;
  readonly label?: string;
  readonly variables?: Variables;
  /** A model's id. It only chooses the variant. Default: the server's model. */
  readonly model?: string;
  /** Conversations that may hold system messages. */
  readonly trusted?: readonly string[];
}

export interface ApiRendered extends Omit<ModelRequest, "sample" | "wholeReply"> {
  readonly version: Pick<ServedVersion, "id" | "number">;
}

type Draft<T extends SealedRecord, Default extends keyof T> = Omit<T, keyof SealedRecord | Default> &
  Partial<Pick<T, "id" | "at" | Default>>;

export type ApiExecution = Draft<ExecutionRecord, "success">;
export type ApiFeedback = Draft<FeedbackRecord, "severity">;

/** Records of a rollout that an application had to drop. */
export interface ApiGap {
  readonly id: string;
  readonly rollout: string;
  readonly dropped: number;
}

export interface ApiRecords {
  readonly executions?: readonly ApiExecution[];
  readonly feedback?: readonly ApiFeedback[];
  readonly gaps?: readonly ApiGap[];
}

/** How many records were new. */
export interface ApiRecorded {
  readonly executions: number;
  readonly feedback: number;
}
