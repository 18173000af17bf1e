import type { Server } from "./server.js";

export async function openAiProvider({ baseURL, apiKey, fetch }: Server) {
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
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
}

interface ChatBody {
  readonly max_tokens?: number;
  readonly response_format?: { readonly json_schema?: { readonly schema?: unknown } };
  readonly [field: string]: unknown;
}

export function adjustBody(body: ChatBody, hostname: string): ChatBody {
  const format = body.response_format;
  const strictness = format?.json_schema && {
    response_format: { ...format, json_schema: { ...format.json_schema, strict: isClosed(format.json_schema.schema) } },
  };
  // OpenAI's reasoning models refuse `max_tokens`, while many other servers know nothing else.
  const limit = /(^|\.)(api\.openai|openai\.azure)\.com$/.test(hostname) && {
    max_tokens: undefined,
    max_completion_tokens: body.max_tokens,
  };
  return strictness || limit ? { ...body, ...strictness, ...limit } : body;
}

/** Strict mode refuses a schema in which any object has an optional property or allows further ones. */
function isClosed(schema: unknown): boolean {
  if (typeof schema !== "object" || schema === null) return true;
  const { type, properties, required, additionalProperties, ...rest } = schema as Record<string, unknown>;
  if (properties || [type].flat().includes("object")) {
    const listed = (name: string) => Array.isArray(required) && required.includes(name);
    if (additionalProperties !== false || !Object.keys(properties ?? {}).every(listed)) return false;
  }
  return [...Object.values(properties ?? {}), ...Object.values(rest)].every(isClosed);
}
