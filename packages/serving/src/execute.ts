import { type ModelRequest, type ModelResponse, WhetstoneError } from "@x/core";
import { type Accepted, begin, type Call, fail, generate, render, type ServingState, stop, succeed } from "./call.js";
import { inSpan } from "./span.js";
import type { Execution, ExecutionPart, InlinePrompt } from "./types.js";

export async function execute(
  serving: ServingState,
  source: string | InlinePrompt,
  given: Accepted,
): Promise<Execution> {
  const call = await begin(serving, source, given, false);
  try {
    return await succeed(serving, call, await generate(serving, call, await render(serving, call)));
  } catch (error) {
    throw await fail(serving, call, error);
  }
}

export async function* stream(
  serving: ServingState,
  source: string | InlinePrompt,
  given: Accepted,
): AsyncGenerator<ExecutionPart> {
  const call = await begin(serving, source, given, true);
  const { model, runner, screening } = call;
  // Text that the reader has seen can be neither redacted nor blocked, and a strategy has its answer only at the end.
  const whole =
    !model.stream || runner.prompt.strategy || given.tools || ["redact", "block"].includes(screening.output);
  let ended = false;
  try {
    const request = await render(serving, call);
    const response = whole ? await generate(serving, call, request) : yield* relay(serving, call, request);
    const execution = await succeed(serving, call, response);
    ended = true;
    if (whole && execution.text) yield { type: "text", text: execution.text };
    yield { type: "finish", execution };
  } catch (error) {
    if (ended) throw error;
    ended = true;
    throw await fail(serving, call, error);
  } finally {
    if (!ended) await stop(serving, call);
  }
}

async function* relay(
  { clock }: ServingState,
  call: Call,
  request: ModelRequest,
): AsyncGenerator<ExecutionPart, ModelResponse> {
  const { model, draft, span, given } = call;
  call.askedAt = clock();
  const parts = model.stream?.(request, { signal: given.signal })[Symbol.asyncIterator]();
  try {
    for (;;) {
      const next = await inSpan(span, () => parts?.next());
      if (!next || next.done) throw new WhetstoneError("MODEL_FAILED", `The stream of ${model.id} broke off.`);
      if (next.value.type === "finish") return next.value.response;
      draft.output = (draft.output ?? "") + next.value.text;
      yield next.value;
    }
  } finally {
    await parts?.return?.();
  }
}
