import { asText } from "@x/core";
import type { Provider } from "../context.js";

/** What a task returns for promptfoo's `{ output }` or `{ error }`. */
export function outputOf(response: unknown): Awaited<ReturnType<Provider["answer"]>> {
  const { output, error } = Object(response);
  if (error) throw new Error(`The provider failed: ${asText(error).slice(0, 500)}`);
  if (output === undefined || output === null) throw new Error("The provider gave no output.");
  return { output: asText(output), value: output };
}
