import type { Span } from "@opentelemetry/api";
import type { Message, Served } from "@x/core";
import {
  type Clock,
  failureIn,
  isStop,
  type Model,
  type ModelRequest,
  type ModelResponse,
  type Variables,
  WhetstoneError,
} from "@x/core";
import type { Runner } from "@x/runner";
import { withAddition } from "@x/runner";
import type { PromptCache } from "./cache.js";
import { checkAnswer, requestFor } from "./checks.js";
import type { createCompanions, Earlier } from "./companions.js";
import type { ServingConfig } from "./config.js";
import type { ServingContext } from "./context.js";
import { type Draft, isTimeout, toQueued, withExecutionId } from "./draft.js";
import type { LiveModels } from "./live-models.js";
import type { Recorder } from "./recorder.js";
import { requireAnswer, toolsOf } from "./run-tools.js";
import { armOf, runnerFor } from "./runners.js";
import { checkKey, checkTrusted, newExecutionId, snapshot } from "./snapshot.js";
import { endSpan, inSpan, startSpan } from "./span.js";
import type { ExecuteOptions, Execution, InlinePrompt } from "./types.js";

// The steps that `execute` and `stream` share.

export interface ServingState {
  readonly context: ServingContext;
  readonly clock: Clock;
  readonly cache: PromptCache;
  readonly models: LiveModels;
  readonly recorder: Recorder;
  readonly companionOf: ReturnType<typeof createCompanions>;
  /** The keys of the texts that were flagged lately. */
  readonly flagged: Set<string>;
}

const knownOptions = new Set([
  "user",
  "id",
  "metadata",
  "trusted",
  "signal",
  "model",
  "beside",
  "addition",
  "tools",
  "onWarning",
]);

/** What the caller gave, checked and copied before anything is waited for. */
export function accept({ clock, context }: ServingState, variables: Variables, options: ExecuteOptions) {
  const { user, id, metadata, trusted, signal, model, beside, addition, tools } = options;
  // A misspelt "user" would keep a request out of rollouts, and its record out of reach of erasure.
  for (const field in options) {
    if (knownOptions.has(field)) continue;
    throw new WhetstoneError("INVALID_ARGUMENT", "There is no such option.", {
      place: { field },
      hint: "The options are user, id, metadata, trusted, signal, model, beside, addition and tools.",
    });
  }
  checkKey(user, "user");
  checkKey(id, "id");
  checkTrusted(trusted);
  const messages = addition?.messages?.length ? addition.messages : undefined;
  if (messages && Object.hasOwn(variables, "messages")) {
    throw new WhetstoneError("INVALID_ARGUMENT", "This name is needed for the messages that follow the prompt.", {
      place: { field: "variables.messages" },
    });
  }
  const at = Math.floor(clock());
  return {
    id: id ?? newExecutionId(at, context.newId()),
    at,
    user,
    trusted,
    signal,
    model,
    beside,
    addition,
    tools,
    input: snapshot(messages ? { ...variables, messages } : variables, "variables"),
    metadata: metadata === undefined ? undefined : snapshot(metadata, "metadata"),
    variables: { ...variables },
  };
}

export type Accepted = ReturnType<typeof accept>;

export interface Call {
  readonly given: Accepted;
  readonly draft: Draft;
  readonly runner: Runner;
  readonly model: Model;
  readonly screening: ServingConfig["screening"];
  readonly span: Span;
  /** When the model was asked. */
  askedAt?: number;
}

/** Chooses the version. From here on there is an execution, which `succeed` or `fail` must end. */
export async function begin(
  serving: ServingState,
  source: string | InlinePrompt,
  given: Accepted,
  streaming: boolean,
): Promise<Call> {
  const { id, at, user, input, metadata, signal } = given;
  signal?.throwIfAborted();
  const served = await serving.cache.get(source);
  const { version, rollout } = given.beside
    ? await armBeside(serving, served, given.beside, user)
    : armOf(served, user);
  const model = await serving.models.forPrompt(version.prompt, given.model);
  const runner = runnerFor(serving.context.models, version, model.id);
  const draft: Draft = {
    id,
    at,
    name: served.name,
    version: version.id,
    user,
    rollout,
    input,
    metadata,
    model: model.id,
    flags: [],
  };
  const span = startSpan(draft, model.id, runner.prompt, streaming);
  return {
    given,
    draft,
    runner,
    model,
    screening: serving.context.settings.current.screening,
    span,
    askedAt: undefined,
  };
}

async function armBeside({ cache, companionOf }: ServingState, served: Served, earlier: Earlier, user?: string) {
  const arm = armOf(served, user);
  const id = await companionOf({ name: served.name, version: arm.version.id }, earlier);
  return id === arm.version.id
    ? arm
    : { version: (await cache.get(`${served.name}@${id}`)).version, rollout: undefined };
}

export function render({ flagged }: ServingState, { given, draft, runner, screening }: Call): Promise<ModelRequest> {
  const { trusted, signal, addition } = given;
  const request = requestFor(draft, runner, given.variables, { screening, trusted, flagged, signal });
  if (!addition) return request;
  // Screening may have redacted the messages, of which the draft has what the model is to get.
  const messages = () => (addition.messages?.length ? (draft.input?.values.messages as Message[]) : []);
  return request.then((own) => withAddition(own, { ...addition, messages: messages() }));
}

export function generate({ clock }: ServingState, call: Call, request: ModelRequest): Promise<ModelResponse> {
  const { model, span } = call;
  call.askedAt = clock();
  const tools = toolsOf(call);
  const reply = inSpan(span, () => call.runner.respond(request, { model, signal: call.given.signal, tools }));
  return tools ? reply.then(requireAnswer) : reply;
}

/**
 * Records and returns the answer. Where a check refuses it, this throws and records nothing.
 * A reply that is no answer, such as a refusal, is returned for the caller to show, and recorded as a failure.
 */
export async function succeed(
  { clock, recorder }: ServingState,
  call: Call,
  response: ModelResponse,
): Promise<Execution> {
  const { draft, model } = call;
  const { usage, cost, finishReason } = response;
  const latencyMs = Math.max(0, clock() - (call.askedAt ?? draft.at));
  draft.usage = usage;
  draft.cost = cost;
  draft.latencyMs = latencyMs;
  if (typeof response.text !== "string")
    throw new WhetstoneError("MODEL_FAILED", `${model.id} gave an answer with no "text".`);
  const { text, output, toolCalls } = await checkAnswer(draft, response, call.runner.prompt, call.screening);
  const failure = failureIn(response);
  endSpan(call.span, draft, finishReason, failure);
  await recorder.add(toQueued(draft, failure));
  const { id, name, version, rollout, flags } = draft;
  return {
    id,
    text,
    output,
    toolCalls,
    finishReason,
    name,
    version,
    rollout,
    model: model.id,
    usage,
    cost,
    latencyMs,
    flags,
    ...draft.grounding,
  };
}

/** Records that the caller stopped the call, or left its stream. */
export async function stop({ clock, recorder }: ServingState, { draft, span, askedAt }: Call): Promise<void> {
  if (askedAt !== undefined) draft.latencyMs ??= Math.max(0, clock() - askedAt);
  draft.stopped = true;
  endSpan(span, draft);
  await recorder.add(toQueued(draft));
}

/** Records how the call ended, and returns what to throw. The reason of the caller's own signal is left as it is. */
export async function fail(serving: ServingState, call: Call, thrown: unknown): Promise<unknown> {
  const { draft, span, askedAt, given } = call;
  const error = thrown ?? "It gave no reason.";
  // A caller's time limit is the version's failure to keep it.
  if (given.signal?.aborted && !isTimeout(given.signal.reason) && (thrown === given.signal.reason || isStop(thrown))) {
    await stop(serving, call);
  } else {
    if (askedAt !== undefined) draft.latencyMs ??= Math.max(0, serving.clock() - askedAt);
    endSpan(span, draft, undefined, error);
    await serving.recorder.add(toQueued(draft, error));
  }
  return given.signal?.aborted && thrown === given.signal.reason ? thrown : withExecutionId(error, draft.id);
}
