import type { JSONObject } from "@ai-sdk/provider";
import type { Model } from "@x/core";
import { adaptModel } from "../ai-sdk/from-ai-sdk.js";
import type { AiSdkModel } from "../ai-sdk/types.js";
import { mergeFields } from "../extras.js";
import { loadOpenAi } from "./openai.js";
import type { Server, Vendor } from "./server.js";

/** The model `name` on a server that speaks the API of `vendor`. */
export async function hostedModel(vendor: Vendor, name: string, server: Server): Promise<Model> {
  const provider = vendor === "openai" ? await loadOpenAi() : (await import("@ai-sdk/anthropic")).createAnthropic;
  const { baseURL, apiKey } = server;
  const modelOn = (fetch: Server["fetch"]): AiSdkModel => provider({ baseURL, apiKey, fetch }).languageModel(name);
  // The providers pass on only the fields that they know, so further ones are added to the finished body.
  const withFields = (fields: JSONObject) =>
    modelOn((url, init) =>
      server.fetch(url, { ...init, body: JSON.stringify(mergeFields(JSON.parse(String(init?.body)), fields)) }),
    );
  return adaptModel(modelOn(server.fetch), server.connection, withFields);
}
