import type { JSONObject, SharedV3ProviderOptions } from "@ai-sdk/provider";
import { claudeEffort } from "./claude.js";
import type { WireRequest } from "./refused-settings.js";
import type { AiSdkObject } from "./types.js";

export const speaksAnthropic = ({ provider }: AiSdkObject) => provider.includes("anthropic");

/** The fields to add to the body of a request. */
export function bodyFields({ settings, renameLimit }: WireRequest): JSONObject | undefined {
  const fields = renameLimit
    ? { ...settings?.extraBody, max_completion_tokens: settings?.maxTokens }
    : settings?.extraBody;
  return fields as JSONObject | undefined;
}

/** The options of a call that the specification leaves to each provider. `fields` are passed to it as they are. */
export function providerOptionsOf(
  model: AiSdkObject,
  { settings = {}, noStrictSchema }: WireRequest,
  fields?: JSONObject,
): { reasoning?: string; providerOptions?: SharedV3ProviderOptions } {
  const { reasoningEffort } = settings;
  // Version 4 has one option for reasoning, which each provider translates. It knows no level above "xhigh".
  const reasoning = model.specificationVersion === "v4" && reasoningEffort?.replace("max", "xhigh");
  const effort = speaksAnthropic(model) ? claudeEffort(settings) : reasoningEffort && { reasoningEffort };
  const own = { ...(!reasoning && effort), ...(noStrictSchema && { strictJsonSchema: false }), ...fields };
  const name = speaksAnthropic(model) ? "anthropic" : model.provider.replace(/\..*/, "").replace(/^azure$/, "openai");
  return { ...(reasoning && { reasoning }), ...(Object.keys(own).length > 0 && { providerOptions: { [name]: own } }) };
}
