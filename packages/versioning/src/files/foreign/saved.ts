// Prompts that other tools save as YAML or JSON.
import { WhetstoneError } from "@x/core";
import { parseJson } from "@x/formats";
import { isMapping } from "../front-matter.js";
import { fromLangChain, isLangChain } from "./langchain.js";
import { fromParameters, schemaOf } from "./settings.js";

type Fields = Record<string, unknown>;

const isGitHubs = (data: Fields) =>
  ["modelParameters", "testData", "evaluators", "responseFormat"].some((key) => key in data);

export const isForeign = (data: unknown): data is Fields => isMapping(data) && (isLangChain(data) || isGitHubs(data));

/** The fields that a file of Whetstone's own would have. */
export async function fromForeign(data: Fields): Promise<unknown> {
  if (isLangChain(data)) return fromLangChain(data);
  // GitHub Models keeps a prompt's tests in its file, and they are no part of the prompt.
  const { modelParameters = {}, responseFormat = "text", jsonSchema, testData, evaluators, ...rest } = data;
  if ("settings" in rest || "outputSchema" in rest) {
    throw new WhetstoneError("INVALID_PROMPT", "The file mixes the keys of GitHub Models with Whetstone's own.", {
      hint: "Keep one kind.",
    });
  }
  const named = typeof jsonSchema === "string" ? parseJson(jsonSchema, "jsonSchema", { holds: "prompt" }) : jsonSchema;
  return {
    syntax: "double",
    ...rest,
    ...fromParameters(modelParameters ?? {}, "modelParameters"),
    outputSchema: schemaOf({ type: responseFormat, json_schema: named }, "responseFormat"),
  };
}
