import { failureIn, type JsonSchema, type ModelResponse, type Prompt, WhetstoneError } from "@x/core";
import { compileSchema, faultsText, jsonOf } from "@x/formats";

type Reply = Pick<ModelResponse, "text" | "toolCalls" | "finishReason">;

/** The schema that a reply must fit. One that calls a tool is no final answer, and needs none. */
export function schemaFor(
  { outputSchema }: Pick<Prompt, "outputSchema">,
  { toolCalls }: Reply,
): JsonSchema | undefined {
  return toolCalls?.length ? undefined : outputSchema;
}

const checks = new WeakMap<JsonSchema, ReturnType<typeof compileSchema>>();

export function checkOf(schema: JsonSchema): ReturnType<typeof compileSchema> {
  const check = checks.get(schema) ?? compileSchema(schema);
  checks.set(schema, check);
  return check;
}

/** The reply's JSON where the prompt has an `outputSchema`. It fails with INVALID_OUTPUT if that, or a label, does not fit. */
export async function outputOf(prompt: Pick<Prompt, "outputSchema" | "settings">, reply: Reply): Promise<unknown> {
  if (prompt.settings?.labels?.includes(reply.text) === false && !failureIn(reply)) {
    throw new WhetstoneError("INVALID_OUTPUT", "The answer is none of the prompt's labels.", {
      hint: "Use a model and a server that support structured outputs.",
      promptFailure: "invalid-output",
    });
  }
  const schema = schemaFor(prompt, reply);
  if (!schema) return undefined;
  const output = jsonOf(reply.text);
  if (output === undefined) {
    const failure = failureIn(reply);
    const cut = reply.finishReason === "length" ? 'It was cut off; raise the prompt\'s "maxTokens".' : undefined;
    throw new WhetstoneError("INVALID_OUTPUT", "The answer is not JSON.", {
      hint: failure?.message ?? cut,
      promptFailure: failure?.promptFailure ?? "invalid-output",
    });
  }
  const [fault, ...others] = (await checkOf(schema))(output);
  if (!fault) return output;
  throw new WhetstoneError("INVALID_OUTPUT", `The answer does not fit the prompt's schema. ${fault.problem}`, {
    place: { field: ["output", ...fault.path].join(".") },
    hint: others.length > 0 ? `Also: ${faultsText(others, "output")}` : undefined,
    promptFailure: "invalid-output",
  });
}
