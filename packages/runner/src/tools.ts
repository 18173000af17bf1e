import {
  type CallOptions,
  counted,
  type Model,
  type ModelRequest,
  type ModelResponse,
  messagesOfRounds,
  runToolLoop,
  type Tool,
  type ToolCall,
  type ToolOutcome,
  type ToolRound,
  WhetstoneError,
} from "@x/core";
import { faultsText } from "@x/formats";
import { checkOf } from "./output.js";
import { totalSpending } from "./spending.js";

/** How to answer the calls of a prompt's tools. */
export interface ToolRunner {
  /** The most replies whose calls are answered. */
  readonly maxSteps: number;
  /** Gets only calls that name one of the prompt's tools and fit its parameters. */
  run(call: ToolCall): ToolOutcome | Promise<ToolOutcome>;
}

/** The `maxSteps` of production, and of an evaluation that names no other. The strategy `react` has its own `steps`. */
export const usualSteps = 5;

export function stepLimitError(steps: number): WhetstoneError {
  const problem = `The model was still calling tools after ${counted(steps, "step")}.`;
  return new WhetstoneError("MODEL_FAILED", problem, { promptFailure: "step-limit" });
}

/** The last reply, with the spending of all. If it still has `toolCalls`, the steps ran out or no tools were run. */
export interface Response extends ModelResponse {
  /** The replies before it, which called tools. */
  readonly rounds?: readonly ToolRound[];
}

export async function respondWithTools(
  request: ModelRequest,
  { model, signal, tools }: { readonly model: Model; readonly tools: ToolRunner } & CallOptions,
): Promise<Response> {
  const responses: ModelResponse[] = [];
  const { reply, rounds } = await runToolLoop({
    mostRounds: tools.maxSteps,
    async ask(done) {
      const messages = [...request.messages, ...messagesOfRounds(done)];
      const response = await model.generate({ ...request, messages }, { signal });
      responses.push(response);
      return response;
    },
    async call(call) {
      const error = await faultOfCall(request.tools ?? [], call);
      return error === undefined ? tools.run(call) : { error };
    },
  });
  return { ...reply, ...totalSpending(responses), rounds };
}

/** What is wrong with a call, in words for the model that made it. */
export async function faultOfCall(tools: readonly Tool[], call: ToolCall): Promise<string | undefined> {
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) return `There is no such tool. Choose from: ${tools.map(({ name }) => name).join(", ")}.`;
  return faultsText((await checkOf(tool.parameters))(call.arguments), "arguments") || undefined;
}
