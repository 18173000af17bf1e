import type { ToolRound } from "@x/core";
import { runToolLoop } from "@x/core";
import { paragraphs } from "../build/assemble.js";
import { fenced, unusedTag } from "../build/fence.js";
import { phrases } from "../phrases.js";
import { extractAnswer } from "./extract-answer.js";
import { exchange, type Outcome, outcomeOf, type Session } from "./session.js";
import { type RunnableTool, type ToolStep, toolRunner } from "./tools.js";

/** Tools are asked for in text, which works on models and servers that have no tool calling of their own. */
export async function react(
  session: Session,
  { steps, tools }: { steps: number; tools: readonly RunnableTool[] },
): Promise<Outcome & { toolSteps: ToolStep[] }> {
  const run = await toolRunner(tools, session.signal);
  const cue = session.closing(session.strategy.scaffold);
  const toolSteps: ToolStep[] = [];
  const turnsOf = ({ text: said, calls: [call] }: ToolRound, at: number) => {
    const text = call?.error ?? String(call?.result);
    const observation = fenced(unusedTag(call?.error === undefined ? "result" : "error", [text]), text);
    return exchange(said, paragraphs(observation, at + 1 === steps && session.closing(phrases.noMoreTools)));
  };

  const { reply } = await runToolLoop({
    mostRounds: steps,
    async ask(rounds) {
      const response = await session.ask(cue, { turns: rounds.flatMap(turnsOf) });
      // Half of a request may still be a valid one, and must not be acted on.
      const action = response.finishReason === "length" ? undefined : actionIn(response.text);
      const toolCalls = action && [{ id: "", name: action.tool, arguments: action.input }];
      return { response, text: action?.said ?? "", toolCalls };
    },
    async call({ name, arguments: written }) {
      const step = await run(name, String(written));
      toolSteps.push(step);
      return { result: step.result, error: step.error };
    },
  });
  if (!reply.toolCalls) return { ...outcomeOf(reply.response), toolSteps };
  return { answer: "", reply: reply.response.text, finish: "step-limit", toolSteps };
}

/** The first action of a reply. What the model went on to imagine, a result or an answer, is left out of `said`. */
function actionIn(reply: string): { tool: string; input: string; said: string } | undefined {
  const found = /^[ *]{0,8}Action\**:[ *`]{0,8}([^\s*`]+).*/im.exec(reply);
  if (!found || extractAnswer(reply.slice(0, found.index)) !== undefined) return undefined;
  const start = found.index + found[0].length;
  const [rest = ""] = reply
    .slice(start)
    .split(/\n[ *]{0,8}(?:(?:Observation|Thought|Action|Final answer|الإجابة النهائية)\**:|<result)/i, 1);
  return {
    tool: found[1] ?? "",
    input: rest.replace(/^[\s*]*Action Input\**:\**/i, "").trim(),
    said: reply.slice(0, start) + rest,
  };
}
