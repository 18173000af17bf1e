import type { CallOptions, Model, ModelRequest, Variables } from "@x/core";
import { faultOfCall, type Runner, stepLimitError } from "@x/runner";
import { type Answer, answerOf } from "../task/run-task.js";
import { replayingTools, resultsIn } from "./tool-results.js";

interface AgentOptions extends CallOptions {
  readonly model: Model;
  readonly columns: Variables;
  readonly maxSteps?: number;
}

/** Runs a prompt with tools: to its end where the row has their results, and otherwise for one reply. */
export async function runAgent(runner: Runner, request: ModelRequest, options: AgentOptions): Promise<Answer> {
  const { model, signal, columns, maxSteps } = options;
  const results = resultsIn(columns, request);
  const tools = results && replayingTools(results, maxSteps);
  const response = await runner.respond(request, { model, signal, tools });
  if (!response.toolCalls?.length) {
    const answer = answerOf(response);
    return { ...answer, toolCalls: answer.toolCalls ?? (tools && []), isFinal: true };
  }

  const toolCalls = await Promise.all(
    response.toolCalls.map(async (call) => {
      const error = await faultOfCall(request.tools ?? [], call);
      return error === undefined ? call : { ...call, error };
    }),
  );
  const answer = answerOf({ ...response, toolCalls });
  if (!tools) return answer;
  return { ...answer, failure: stepLimitError(tools.maxSteps) };
}
