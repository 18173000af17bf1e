import { type JsonSchema, WhetstoneError, withoutFence } from "@x/core";
import { compileSchema, jsonFault } from "../scorers/json.js";
import type { Answer } from "./run-task.js";

/** A check that throws for an answer which serving would refuse for not fitting the prompt's `outputSchema`. */
export async function outputCheck({ $async: _, ...schema }: JsonSchema): Promise<(answer: Answer) => void> {
  const validate = await compileSchema(schema, { strict: false });
  return ({ output, toolCalls }) => {
    const problem = toolCalls?.length ? undefined : jsonFault(withoutFence(output.trim()), validate);
    if (problem) throw new WhetstoneError("INVALID_OUTPUT", problem, { promptFailure: "invalid-output" });
  };
}
