import type { DocumentStore, Gap, Move } from "@x/core";
import {
  type ApiTrial,
  type CallOptions,
  type ModelRequest,
  type Prompt,
  type ServedVersion,
  type Variables,
  WhetstoneError,
} from "@x/core";
import type { Collector } from "@x/feedback";
import type { Langfuse } from "@x/langfuse";
import type { ModelCatalog } from "@x/models";
import type { Serving } from "@x/serving";
import { mergePrompts, validatePrompt } from "@x/versioning";
import type { LabelMove } from "./adapter.js";

/** What a server needs, to act for callers who may not choose its files or addresses. */
export interface ServerMembers {
  /** What it does for Langfuse's SDKs. */
  readonly langfuse: Langfuse;
  /** Tells rollouts of records that a client dropped: at most 1,000 gaps. */
  reportGaps(gaps: readonly Gap[]): Promise<void>;
  /** Runs a version from `served` as `execute` would, and records nothing. */
  tryServed(
    version: ServedVersion,
    variables: Variables,
    options?: Parameters<Serving["tryVersion"]>[2],
  ): Promise<ApiTrial>;
  /** As `records.addBatch`, but calls that come together share a transaction. */
  readonly addRecords: Collector["addBatch"];
  /** Says that another thread has moved a label or ended a rollout. */
  readonly changed: Serving["changed"];
  /** A JSON value that the server keeps over a restart. */
  recall(key: string): Promise<unknown>;
  keep(key: string, value: unknown): Promise<void>;
  /** An id for a record that came without one. */
  newId(): string;
  /** A model that the host has named, for a call that runs no prompt. */
  readonly modelNamed: Serving["modelNamed"];
  /** The id of the facade's model. */
  modelId(): Promise<string>;
  /** Those of the models that the host has named, that one first. */
  modelIds(): Promise<string[]>;
  readonly mergePrompts: typeof mergePrompts;
  readonly validatePrompt: typeof validatePrompt;
  /** Ends the rollouts that a label's move has overtaken. */
  afterMove(move: Move): Promise<LabelMove>;
  /** Refuses a prompt that names an embedder other than the facade's, which could be any folder or hosted model. */
  requireOwnEmbedder(prompt: Prompt): Promise<void>;
  /** Renders a version from `served` as a client would: nothing is screened or recorded. */
  renderServed(
    version: ServedVersion,
    variables: Variables,
    options?: CallOptions & { readonly model?: string; readonly trusted?: readonly string[] },
  ): Promise<ModelRequest>;
}

interface ServerContext extends Pick<ServerMembers, "langfuse" | "addRecords" | "reportGaps" | "newId" | "afterMove"> {
  readonly models: ModelCatalog;
  readonly serving: Pick<Serving, "tryVersion" | "renderVersion" | "modelNamed" | "changed">;
  readonly documents: DocumentStore;
}

export function serverMembers({ models, serving, documents, ...members }: ServerContext): ServerMembers {
  async function requireOwnEmbedder({ examples, variants }: Prompt): Promise<void> {
    const named = [examples, ...(variants?.overrides ?? []).map((override) => override.examples)];
    for (const [at, each] of named.entries()) {
      const retriever = each?.nearest?.retriever;
      if (retriever === undefined || models.retrieverIds({ id: await models.modelId() }).includes(retriever)) continue;
      throw new WhetstoneError("INVALID_PROMPT", "This retriever is neither lexical nor the server's own embedder.", {
        place: { field: `${at > 0 ? `variants.overrides.${at - 1}.` : ""}examples.nearest.retriever` },
        hint: "Start the server with --embedder to allow one.",
      });
    }
  }
  return {
    ...members,
    tryServed: serving.tryVersion,
    changed: serving.changed,
    recall: async (id) => (await documents.get("server-state", id))?.body,
    keep: async (id, body) => void (await documents.write([{ kind: "server-state", id, at: 0, body }])),
    modelNamed: serving.modelNamed,
    modelId: models.modelId,
    modelIds: models.modelIds,
    mergePrompts,
    validatePrompt,
    requireOwnEmbedder,
    async renderServed(version, variables, options) {
      await requireOwnEmbedder(version.prompt);
      return serving.renderVersion(version, variables, options);
    },
  };
}
