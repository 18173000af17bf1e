import { asText, type CallOptions, messageOf, type Tool, WhetstoneError } from "@x/core";
import { compileSchema, faultsText, jsonOf, stretchesIn } from "@x/formats";

export interface RunnableTool extends Tool {
  /** Gets only arguments that fit `parameters`. The message of what it throws is shown to the model. */
  execute(input: never, options: CallOptions): unknown;
}

export interface ToolStep {
  readonly tool: string;
  /** The raw text, where the model wrote no JSON. */
  readonly arguments: unknown;
  readonly result?: string;
  readonly error?: string;
}

/** Compiles every schema first, so that a bad one is found before a call is spent. Nothing is fetched. */
export async function toolRunner(tools: readonly RunnableTool[], signal?: AbortSignal) {
  const known = new Map(
    await Promise.all(tools.map(async (tool, at) => [tool.name, await compile(tool, at)] as const)),
  );
  return async (name: string, written: string): Promise<ToolStep> => {
    const input = argumentsIn(written);
    const step = { tool: name, arguments: input === undefined ? written : input };
    const { tool, faultsOf } = known.get(name) ?? {};
    if (!tool) return { ...step, error: `There is no such tool. Choose from: ${[...known.keys()].join(", ")}.` };
    const error = input === undefined ? "The arguments are not a JSON object." : faultsOf?.(input);
    if (error) return { ...step, error };
    try {
      signal?.throwIfAborted();
      return { ...step, result: asText((await tool.execute(input as never, { signal })) ?? null) };
    } catch (thrown) {
      signal?.throwIfAborted();
      return { ...step, error: messageOf(thrown) };
    }
  };
}

async function compile(tool: RunnableTool, at: number) {
  const place = { field: `tools.${at}` };
  if (typeof tool.execute !== "function") {
    throw new WhetstoneError("INVALID_ARGUMENT", `The tool "${tool.name}" has no function "execute".`, { place });
  }
  try {
    const check = await compileSchema(tool.parameters);
    return { tool, faultsOf: (input: unknown) => faultsText(check(input), "arguments") };
  } catch (cause) {
    const problem = `The parameters of "${tool.name}" are no JSON Schema. ${messageOf(cause)}`;
    throw new WhetstoneError("INVALID_ARGUMENT", problem, { place, cause });
  }
}

/** The object that a text starts with, perhaps in a code fence. No text at all is an empty object. */
function argumentsIn(written: string): unknown {
  const text = written.replace(/^[\s`]*(?:json\s*)?/i, "");
  return text === "" ? {} : stretchesIn(text, /^\{/g, jsonOf)[0];
}
