import { expect, test } from "vitest";
import type { ModelSettings } from "./ports/model.js";
import { definePrompt } from "./prompt/define-prompt.js";

const promptWith = (settings: ModelSettings) => definePrompt({ template: "a", settings });

test("a prompt keeps its effort, headers and body fields", () => {
  const settings = {
    reasoningEffort: "low",
    headers: { "anthropic-beta": "a", "HTTP-Referer": "https://shop.example" },
    extraBody: {
      top_k: 20,
      prompt_cache_key: "a",
      thinking: { budget_tokens: 1 },
      json_schema: { properties: { url: {} } },
    },
  } as const;
  expect(promptWith(settings).settings).toEqual(settings);
});

test.each<ModelSettings>([
  ...["Authorization", "api-key", "X-Goog-ApiKey", "Cookie", "Proxy-Authorization", "Host", "X-Forwarded-Host"]
    .concat("Helicone-Target-Url", "x-portkey-config", "OpenAI-Project", "Content-Length")
    .map((name) => ({ headers: { [name]: "private" } })),
  { headers: { a: "https://private.example" } },
  { headers: { a: "Bearer private-0123456789" } },
  { headers: { a: "private\r\nb: c" } },
  ...[
    "model",
    "messages",
    "max_tokens",
    "stream",
    "api_key",
    "apiBase",
    "base_url",
    "extra_headers",
    "mcp_servers",
  ].map((name) => ({ extraBody: { [name]: "private" } })),
  { extraBody: { gateway: [{ api_key: "private" }] } },
])("a prompt cannot have %j, and the error does not repeat the value", (settings) => {
  expect(() => promptWith(settings)).toThrow(/field "settings\.(headers|extraBody)\.[\w-]+"(?!.*private)/s);
});
