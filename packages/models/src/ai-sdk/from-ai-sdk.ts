import type { LanguageModelV3, LanguageModelV3CallOptions } from "@ai-sdk/provider";
import { type Model, type StreamPart, WhetstoneError } from "@x/core";
import type { Secrets } from "../secrets.js";
import { type Connection, connectionOf } from "./connection.js";
import { explainFailure } from "./explain-failure.js";
import { toCall } from "./to-call.js";
import { type Result, toResponse } from "./to-response.js";

/** What the AI SDK's language and embedding models have in common. */
export interface AiSdkObject {
  readonly specificationVersion: "v2" | "v3" | "v4";
  readonly provider: string;
  readonly modelId: string;
}

/** A language model of any AI SDK provider. It is typed loosely, so that the provider's version need not be ours. */
export interface AiSdkModel extends AiSdkObject {
  doGenerate(options: never): PromiseLike<unknown>;
  doStream(options: never): PromiseLike<unknown>;
}

/** Makes a `Model` of an AI SDK language model. Its id is `PROVIDER:MODEL`, as the provider names them. */
export function fromAiSdk(model: AiSdkModel): Model {
  checkVersion(model);
  return adaptModel(model, connectionOf(model));
}

export function checkVersion({ specificationVersion: version, provider, modelId }: AiSdkObject): void {
  if (["v2", "v3", "v4"].includes(version)) return;
  const problem = `${provider}:${modelId} follows version ${version} of the AI SDK's model specification.`;
  throw new WhetstoneError("UNKNOWN_MODEL", problem, { hint: "Use a provider made for AI SDK 5, 6 or 7 (v2 to v4)." });
}

export function adaptModel(sdkModel: AiSdkModel, connection: Connection): Model {
  const model = sdkModel as LanguageModelV3;
  const { id, endpoint, secrets } = connection;
  return {
    id,
    endpoint,
    async generate(request, { signal } = {}) {
      signal?.throwIfAborted();
      const call = toCall(request, signal);
      try {
        return toResponse(await model.doGenerate(call), secrets);
      } catch (error) {
        signal?.throwIfAborted();
        throw explainFailure(error, connection);
      }
    },
    async *stream(request, { signal } = {}) {
      signal?.throwIfAborted();
      const call = toCall(request, signal);
      try {
        yield* streamParts(model, call, secrets);
      } catch (error) {
        signal?.throwIfAborted();
        throw explainFailure(error, connection);
      }
    },
  };
}

async function* streamParts(
  model: LanguageModelV3,
  call: LanguageModelV3CallOptions,
  secrets: Secrets,
): AsyncGenerator<StreamPart> {
  const content: Result["content"][number][] = [];
  let held = "";
  for await (const part of (await model.doStream(call)).stream) {
    if (part.type === "error") throw part.error;
    if (part.type === "tool-call") content.push(part);
    if (part.type === "text-delta") {
      content.push({ type: "text", text: part.delta });
      const text = secrets.hideInAnswer(held + part.delta);
      const ready = text.length - secrets.undecided(text);
      held = text.slice(ready);
      if (ready > 0) yield { type: "text", text: text.slice(0, ready) };
    }
    if (part.type === "finish") {
      const response = toResponse({ ...part, content }, secrets);
      if (held) yield { type: "text", text: held };
      yield { type: "finish", response };
      return;
    }
  }
  throw new Error("the stream ended before the answer did");
}
