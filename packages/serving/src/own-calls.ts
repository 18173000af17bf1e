import { chunksVariable, failureIn, isStop, isWhetstoneError, parsed, type Variables, WhetstoneError } from "@x/core";
import * as z from "zod";
import { accept, type ServingState } from "./call.js";
import { checkAnswer, requestFor, screenDraft } from "./checks.js";
import { type Draft, toQueued, withExecutionId } from "./draft.js";
import { armOf, runnerFor } from "./runners.js";
import { checkKey, checkTrusted } from "./snapshot.js";
import type { InlinePrompt, Outcome, Resolved, ResolveOptions } from "./types.js";

/** All that `record` needs of what `resolve` gave. */
export type Recordable = Pick<Resolved, "name" | "version"> & Partial<Resolved>;

export function checkRecordable(resolved: Recordable): Recordable {
  checkKey(resolved?.name ?? "", "name");
  checkKey(resolved.version ?? "", "version");
  checkKey(resolved.rollout, "rollout");
  return resolved;
}

/** Errors of `render`, with the ids under which they are recorded already. */
const renderFailures = new WeakMap<object, string>();

export async function resolve(
  serving: ServingState,
  source: string | InlinePrompt,
  options: ResolveOptions,
): Promise<Resolved> {
  const { context, cache, recorder, flagged } = serving;
  const { user, trusted } = options;
  checkKey(user, "user");
  checkKey(options.model, "model");
  checkTrusted(trusted);
  const served = await cache.get(source);
  const { version, rollout } = armOf(served, user);
  const runner = runnerFor(
    context.models,
    version,
    options.model ?? (version.prompt.variants ? await context.models.modelId() : ""),
  );
  const chosen = { name: served.name, version: version.id, user, rollout };
  return {
    ...chosen,
    trusted,
    prompt: runner.prompt,
    async render(variables = {}, { signal } = {}) {
      const { id, at, input, variables: values } = accept(serving, variables, {});
      const draft: Draft = { ...chosen, id, at, input, flags: [] };
      const { screening } = context.settings.current;
      try {
        if (runner.prompt.strategy) {
          const problem = `This prompt is run by the strategy "${runner.prompt.strategy.name}", not by one request.`;
          throw new WhetstoneError("INVALID_ARGUMENT", problem, { hint: "Run it with execute." });
        }
        // What is only recorded is found by `record`.
        const now = screening.input === "record" ? { ...screening, input: "off" as const } : screening;
        return await requestFor(draft, runner, values, { screening: now, trusted, flagged, signal });
      } catch (error) {
        signal?.throwIfAborted();
        await recorder.add(toQueued(draft, error));
        const failure = withExecutionId(error, id);
        renderFailures.set(failure, id);
        throw failure;
      }
    },
  };
}

const amount = z.number().min(0).optional();
const outcomeSchema = z.strictObject({
  id: z.string().optional(),
  input: z.custom<Variables>().optional(),
  metadata: z.custom<Variables>().optional(),
  output: z.string().optional(),
  toolCalls: z.array(z.object({ id: z.string(), name: z.string(), arguments: z.unknown() })).optional(),
  finishReason: z.custom<Outcome["finishReason"]>((reason) => typeof reason === "string").optional(),
  error: z.unknown().optional(),
  stopped: z.boolean().optional(),
  model: z.string().optional(),
  usage: z.object({ inputTokens: z.int().min(0), outputTokens: z.int().min(0) }).optional(),
  cost: amount,
  latencyMs: amount,
});

export async function record(serving: ServingState, resolved: Recordable, outcome: Outcome): Promise<string> {
  const data = parsed(outcomeSchema, outcome, "outcome");
  const recorded = renderFailures.get(Object(data.error));
  if (recorded) return recorded;
  const { name, version, user, rollout, trusted, prompt } = checkRecordable(resolved);
  const { output, toolCalls, finishReason, model, usage, cost, latencyMs } = data;
  const { id, at, input, metadata } = accept(serving, data.input ?? {}, {
    id: data.id,
    metadata: data.metadata,
    user,
    trusted,
  });
  const draft: Draft = {
    id,
    at,
    name,
    version,
    user,
    rollout,
    metadata,
    output,
    model,
    usage,
    cost,
    latencyMs,
    flags: [],
  };
  if (data.input) draft.input = input;
  const { screening } = serving.context.settings.current;
  screenDraft(draft, { screening, trusted, flagged: serving.flagged, chunks: prompt && chunksVariable(prompt) });
  if (data.stopped ?? isStop(data.error)) {
    await serving.recorder.add(toQueued({ ...draft, stopped: true }));
    return id;
  }
  let error = data.error ?? undefined;
  if (error === undefined && (output !== undefined || toolCalls)) {
    // The caller has the answer already, so it is too late to redact or block it.
    const late = screening.output === "off" ? screening : { ...screening, output: "record" as const };
    error = await checkAnswer(draft, { text: output ?? "", toolCalls }, prompt ?? {}, late).then(
      () => undefined,
      (fault) => (isWhetstoneError(fault, "INVALID_OUTPUT") ? fault : Promise.reject(fault)),
    );
  }
  error ??= failureIn({ text: output ?? "", toolCalls, finishReason });
  await serving.recorder.add(toQueued(draft, error));
  return id;
}
