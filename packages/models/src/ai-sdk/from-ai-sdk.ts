import type { JSONObject, LanguageModelV3, SharedV3Warning } from "@ai-sdk/provider";
import { type CallOptions, type Model, type ModelResponse, type StreamPart, WhetstoneError } from "@x/core";
import { withoutReasoning } from "../reasoning.js";
import { watchPrefixes, withoutBlanks } from "./claude.js";
import { type Connection, inLowerCase } from "./connection.js";
import { explainFailure } from "./explain-failure.js";
import { bodyFields, providerOptionsOf, speaksAnthropic } from "./provider-options.js";
import { avoidRefusals, type WireRequest } from "./refused-settings.js";
import { streamParts } from "./stream-parts.js";
import { toCall } from "./to-call.js";
import { toResponse } from "./to-response.js";
import type { AiSdkModel, AiSdkObject } from "./types.js";
import { describeWarning, warnOnce } from "./warnings.js";

export function checkVersion({ specificationVersion: version, provider, modelId }: AiSdkObject): void {
  if (["v2", "v3", "v4"].includes(version)) return;
  const problem = `${provider}:${modelId} follows version ${version} of the AI SDK's model specification.`;
  throw new WhetstoneError("UNKNOWN_MODEL", problem, { hint: "Use a provider made for AI SDK 5, 6 or 7 (v2 to v4)." });
}

/**
 * Makes a `Model` of an AI SDK language model. `withFields` gives the same model with further fields in the bodies of
 * its requests. Without it, such fields become the provider's options.
 */
export function adaptModel(
  sdkModel: AiSdkModel,
  connection: Connection,
  withFields?: (fields: JSONObject) => AiSdkModel,
): Model {
  checkVersion(sdkModel);
  const { id, endpoint, secrets } = connection;
  const isClaude = speaksAnthropic(sdkModel);
  const [sendAccepted, stablePrefixOf, tell] = [avoidRefusals(), watchPrefixes(), warnOnce()];
  const warner = (options: CallOptions) => (what: string) => tell(options, `${id} ${secrets.hideInError(what)}.`);

  function passOn(options: CallOptions, warnings: readonly SharedV3Warning[] = []): void {
    for (const warning of warnings) warner(options)(describeWarning(warning));
  }

  function sdkCall(request: WireRequest, cached: number, abortSignal?: AbortSignal) {
    abortSignal?.throwIfAborted();
    const fields = bodyFields(request);
    const own = { ...inLowerCase(request.settings?.headers), ...connection.headers };
    const call = {
      ...toCall(request, { isClaude, cached: request.noCacheMark ? 0 : cached }),
      ...providerOptionsOf(sdkModel, request, withFields ? undefined : fields),
      ...(Object.keys(own).length > 0 && { headers: own }),
      abortSignal,
    };
    return { model: ((fields && withFields?.(fields)) ?? sdkModel) as LanguageModelV3, call };
  }

  async function generate(request: WireRequest, cached: number, options: CallOptions): Promise<ModelResponse> {
    const { model, call } = sdkCall(request, cached, options.signal);
    try {
      const result = await model.doGenerate(call);
      passOn(options, result.warnings);
      return cutAtStop(toResponse(result, secrets), request.stopHere);
    } catch (error) {
      options.signal?.throwIfAborted();
      throw explainFailure(error, connection);
    }
  }

  async function* stream(request: WireRequest, cached: number, options: CallOptions): AsyncGenerator<StreamPart> {
    if (request.stopHere) {
      // Text that may yet be cut off cannot be shown, so this answer comes in one piece.
      const response = await generate(request, cached, options);
      if (response.text) yield { type: "text", text: response.text };
      return yield { type: "finish", response };
    }
    const { model, call } = sdkCall(request, cached, options.signal);
    let begun = false;
    try {
      yield* streamParts((await model.doStream(call)).stream, secrets, {
        onWarnings: (warnings) => passOn(options, warnings),
        onOutput() {
          begun = true;
        },
      });
    } catch (error) {
      options.signal?.throwIfAborted();
      throw explainFailure(error, connection, begun);
    }
  }

  function send<T>(asked: WireRequest, options: CallOptions, by: (request: WireRequest, cached: number) => Promise<T>) {
    const request = isClaude ? { ...asked, messages: withoutBlanks(asked.messages) } : asked;
    const cached = isClaude ? stablePrefixOf(request) : 0;
    return sendAccepted(request, (accepted) => by(accepted, cached), warner(options));
  }

  return {
    id,
    endpoint,
    generate: async (asked, options = {}) =>
      send(asked, options, (request, cached) => generate(request, cached, options)),
    async *stream(asked, options = {}) {
      // A server refuses a setting before the first part.
      const { first, rest } = await send(asked, options, async (request, cached) => {
        const parts = stream(request, cached, options);
        return { first: await parts.next(), rest: parts };
      });
      try {
        if (!first.done) yield first.value;
        yield* rest;
      } finally {
        await rest.return(undefined);
      }
    },
  };
}

function cutAtStop(response: ModelResponse, stops?: readonly string[]): ModelResponse {
  if (!stops) return response;
  const answer = withoutReasoning(response);
  const end = Math.min(...stops.map((stop) => answer.text.indexOf(stop)).filter((at) => at >= 0));
  if (end === Infinity) return response;
  const finishReason = answer.finishReason === "length" ? "stop" : answer.finishReason;
  return { ...answer, text: answer.text.slice(0, end), finishReason };
}
