import { type JsonSchema, type PromptFields, type Tool, WhetstoneError } from "@x/core";
import { isMapping } from "../front-matter.js";

/** By a parameter's name in lower case and without underscores. */
const settingOf: Record<string, string> = {
  ...{
    temperature: "temperature",
    topp: "topP",
    seed: "seed",
    stop: "stop",
    stopsequences: "stop",
    reasoningeffort: "reasoningEffort",
  },
  ...{ maxtokens: "maxTokens", maxcompletiontokens: "maxTokens", maxoutputtokens: "maxTokens" },
};

type RequestFields = Pick<PromptFields, "settings" | "outputSchema" | "tools">;

/** A prompt's fields for the parameters of a request as OpenAI names them. Those that have no setting go into the body. */
export function fromParameters(parameters: unknown, field: string): RequestFields {
  if (!isMapping(parameters))
    throw new WhetstoneError("INVALID_PROMPT", "This must be keys with values.", { place: { field } });
  const { response_format: format, tools, ...others } = parameters;
  const [settings, extraBody] = [new Map<string, unknown>(), new Map<string, unknown>()];
  for (const [key, value] of Object.entries(others).filter(([, each]) => each !== null)) {
    const name = key.toLowerCase().replaceAll("_", "");
    if (Object.hasOwn(settingOf, name))
      settings.set(settingOf[name] as string, settingOf[name] === "stop" ? [value].flat() : value);
    else
      extraBody.set(
        key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
        value,
      );
  }
  if (extraBody.size > 0) settings.set("extraBody", Object.fromEntries(extraBody));
  return {
    settings: Object.fromEntries(settings),
    outputSchema: format === undefined ? undefined : schemaOf(format, `${field}.response_format`),
    tools: tools === undefined ? undefined : [tools].flat().map(toolOf),
  };
}

/** The schema that OpenAI's `response_format` asks for. */
export function schemaOf(format: unknown, field: string): JsonSchema | undefined {
  const { type = format, json_schema: named, schema } = Object(format);
  if (type === "text") return undefined;
  if (type === "json_object") return { type: "object" };
  if (type === "json_schema" && isMapping(named?.schema ?? schema)) return named?.schema ?? schema;
  throw new WhetstoneError(
    "INVALID_PROMPT",
    "This must be text, json_object, or json_schema with its schema written out.",
    { place: { field } },
  );
}

function toolOf(given: unknown): Tool {
  const {
    name,
    description,
    input_schema: schema = { type: "object" },
    parameters = schema,
  } = Object(Object(given).function ?? given);
  return { name, description, parameters };
}
