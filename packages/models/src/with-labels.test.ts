import { expect, onTestFinished, test } from "vitest";
import { startChatServer } from "../../../tooling/testing/chat-server.js";
import { resolveModel } from "./resolve-model.js";

test("a server is asked for a label as a structured output, and the label alone comes back", async () => {
  const server = await startChatServer(() => '{"label": "b"}');
  onTestFinished(() => server.close());
  const model = await resolveModel("openai:scripted", { baseUrl: server.url, env: {} });
  const request = {
    messages: [{ role: "user", content: "Hi" }],
    settings: { labels: ["a", "b"], maxTokens: 2 },
  } as const;
  expect((await model.generate(request)).text).toBe("b");
  expect(server.requests[0]?.body).toMatchObject({
    max_tokens: 18,
    response_format: { json_schema: { schema: { properties: { label: { enum: ["a", "b"] } } } } },
  });

  const parts = [];
  for await (const part of model.stream?.(request) ?? []) parts.push(part);
  expect(parts).toMatchObject([{ text: "b" }, { response: { text: "b" } }]);
});
