import {
  type ApiTrial,
  type CallOptions,
  createRenderer,
  limits,
  type ModelRequest,
  type Prompt,
  refuseSystemTurns,
  type ServedVersion,
  type Variables,
  WhetstoneError,
} from "@x/core";
import type { Collector } from "@x/feedback";
import { checkInput } from "@x/versioning";
import type { Context } from "./context.js";
import { groupWrites } from "./feedback/group-writes.js";
import { type Langfuse, langfuseOf } from "./langfuse/members.js";
import { type Gap, reportGaps } from "./rollout/gaps.js";
import { prepare } from "./serving/prepare.js";
import { createTrial } from "./serving/trial.js";

/** What a server needs, to act for callers who may not choose its files or addresses. */
export interface ServerMembers {
  /** What it does for Langfuse's SDKs. */
  readonly langfuse: Langfuse;
  /** Tells rollouts of records that a client dropped: at most 1,000 gaps. */
  reportGaps(gaps: readonly Gap[]): Promise<void>;
  /** Runs a version from `served` as `execute` would, and records nothing. */
  tryServed(version: ServedVersion, variables: Variables, options?: CallOptions): Promise<ApiTrial>;
  /** As `records.addBatch`, but calls that come together share a transaction. */
  readonly addRecords: Collector["addBatch"];
  /** The id of the facade's model. */
  modelId(): Promise<string>;
  /** Refuses a prompt that names an embedder other than the facade's, which could be any folder or hosted model. */
  requireOwnEmbedder(prompt: Prompt): Promise<void>;
  /** Renders a version from `served` as a client would: nothing is screened or recorded. */
  renderServed(
    version: ServedVersion,
    variables: Variables,
    options?: CallOptions & { readonly model?: string; readonly trusted?: readonly string[] },
  ): Promise<ModelRequest>;
}

export function serverMembers(context: Context): ServerMembers {
  async function requireOwnEmbedder({ examples, variants }: Prompt): Promise<void> {
    const named = [examples, ...(variants?.overrides ?? []).map((override) => override.examples)];
    for (const [at, each] of named.entries()) {
      const retriever = each?.nearest?.retriever;
      if (retriever === undefined || context.retrieverIds({ id: await context.modelId() }).includes(retriever))
        continue;
      throw new WhetstoneError("INVALID_PROMPT", "This retriever is neither lexical nor the server's own embedder.", {
        place: { field: `${at > 0 ? `variants.overrides.${at - 1}.` : ""}examples.nearest.retriever` },
        hint: "Start the server with --embedder to allow one.",
      });
    }
  }
  return {
    langfuse: langfuseOf(context),
    reportGaps: (gaps) => reportGaps(context, gaps),
    tryServed: createTrial(context),
    addRecords: groupWrites(context),
    modelId: context.modelId,
    requireOwnEmbedder,
    async renderServed(version, variables, { model, signal, trusted = [] } = {}) {
      await requireOwnEmbedder(version.prompt);
      const { prompt, render } = prepare(context, version, model ?? (await context.modelId()));
      refuseSystemTurns(prompt, variables, [...trusted, ...context.settings.current.screening.trusted]);
      await checkInput(prompt, variables);
      // A strategy makes several requests, which `createRenderer` refuses and `prepare` does not.
      const renderer = prompt.strategy ? await createRenderer(prompt) : render;
      // A long value in a template that repeats it can pass the longest string that there can be.
      const request = await (async () => renderer(variables, { signal }))().catch((error) => {
        if (!(error instanceof RangeError)) throw error;
      });
      const length = request?.messages.reduce((sum, { content }) => sum + content.length, 0) ?? 0;
      if (request && length <= limits.renderedLength) return request;
      throw new WhetstoneError("LIMIT_EXCEEDED", `A rendered prompt may have ${limits.renderedLength} characters.`);
    },
  };
}
