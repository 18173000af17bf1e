import { type Example, isWhetstoneError, type Prompt } from "@x/core";
import type { Row } from "../row.js";
import { type Call, fits, readTurns } from "./calls.js";
import { isResultsColumn, resultsIn } from "./tool-results.js";

/**
 * What a row teaches a prompt as an example: its answer, and for a prompt with tools the calls that lead there.
 * A row teaches nothing if it names a call without the arguments that it needs, or hides the calls behind its answer.
 */
export function lessonOf(
  prompt: Pick<Prompt, "tools">,
  { expected, columns, input }: Row,
): Omit<Example, "input"> | undefined {
  const { tools } = prompt;
  if (!tools) return expected === undefined ? undefined : { output: expected };
  const toolOf = (call: Call) => tools.find(({ name }) => name === call.name);
  function callsIn(cell: unknown): (Call & { readonly follows?: boolean })[] | undefined {
    try {
      const calls = readTurns(cell).flatMap((turn) => turn.map((call, at) => ({ ...call, follows: at > 0 })));
      return calls.every(toolOf) ? calls : undefined;
    } catch (error) {
      if (isWhetstoneError(error)) return undefined; // It is an ordinary answer or another column.
      throw error;
    }
  }

  const asAnswer = expected === undefined ? undefined : callsIn(expected);
  const others = Object.entries(columns).filter(([name]) => !Object.hasOwn(input, name) && !isResultsColumn(name));
  const results = resultsIn(columns, prompt) ?? [];
  const calls = asAnswer ?? others.map(([, cell]) => callsIn(cell)).find((each) => each?.length) ?? results;
  const output = asAnswer ? "" : (expected ?? "");
  if (calls.length === 0) return output === "" ? undefined : { output };

  const toolCalls = calls.flatMap((call, at) => {
    // Without results there is only one reply to make them in.
    const isParallel = ("follows" in call && call.follows) || (at > 0 && results.length === 0);
    const known = results.find((each) => fits(each, call) || fits(call, each));
    const given = { ...Object(known?.arguments), ...Object(call.arguments) };
    const { required = [] } = toolOf(call)?.parameters ?? {};
    const isWhole = [required].flat().every((name) => Object.hasOwn(given, String(name)));
    return isWhole
      ? {
          name: call.name,
          arguments: given,
          result: call.result ?? known?.result,
          ...(isParallel && { parallel: true as const }),
        }
      : [];
  });
  return toolCalls.length === calls.length ? { output, toolCalls } : undefined;
}
