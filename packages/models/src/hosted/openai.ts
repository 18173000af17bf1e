import type { Server } from "./server.js";

/** Loads the maker of providers for OpenAI-compatible servers. */
export async function loadOpenAi() {
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return ({ baseURL, apiKey, fetch }: Pick<Server, "baseURL" | "apiKey" | "fetch">) => {
    const { hostname } = new URL(baseURL);
    return createOpenAICompatible({
      name: "openai",
      baseURL,
      apiKey,
      fetch,
      includeUsage: true,
      supportsStructuredOutputs: true,
      transformRequestBody: (body) => adjustBody(body, hostname),
    });
  };
}

interface ChatBody {
  readonly max_tokens?: number;
  readonly response_format?: { readonly json_schema?: { readonly schema?: unknown; readonly strict?: boolean } };
  readonly [field: string]: unknown;
}

export function adjustBody(body: ChatBody, hostname: string): ChatBody {
  const format = body.response_format;
  const { schema, strict = true } = format?.json_schema ?? {};
  const strictness = format?.json_schema && {
    response_format: { ...format, json_schema: { ...format.json_schema, strict: strict && suitsStrictMode(schema) } },
  };
  // OpenAI's reasoning models refuse `max_tokens`, while many other servers know nothing else.
  const limit = /(^|\.)(api\.openai|openai\.azure)\.com$/.test(hostname) && {
    max_tokens: undefined,
    max_completion_tokens: body.max_tokens,
  };
  return strictness || limit ? { ...body, ...strictness, ...limit } : body;
}

const notInStrictMode = [
  "oneOf",
  "allOf",
  "not",
  "if",
  "uniqueItems",
  "contains",
  "dependentRequired",
  "dependentSchemas",
];

/** Strict mode wants an object at the root. A server that refuses a schema for another reason is asked again without. */
function suitsStrictMode(schema: unknown): boolean {
  const { type, anyOf } = Object(schema);
  return type === "object" && !anyOf && isClosed(schema);
}

/** Strict mode refuses some keywords, and any object that has an optional property or allows further ones. */
function isClosed(schema: unknown): boolean {
  if (typeof schema !== "object" || schema === null) return true;
  const { type, properties, required, additionalProperties, ...rest } = schema as Record<string, unknown>;
  if (notInStrictMode.some((keyword) => keyword in rest)) return false;
  if (properties || [type].flat().includes("object")) {
    const listed = (name: string) => Array.isArray(required) && required.includes(name);
    if (additionalProperties !== false || !Object.keys(properties ?? {}).every(listed)) return false;
  }
  return [...Object.values(properties ?? {}), ...Object.values(rest)].every(isClosed);
}
