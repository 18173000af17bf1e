import type { CallOptions, Model, ModelRequest, StreamPart } from "@x/core";
import { onTestFinished } from "vitest";
import { startChatServer } from "../../../../tooling/testing/chat-server.js";
import type { Answering } from "../../../../tooling/testing/provider-servers.js";
import type { ModelOptions } from "../options.js";
import { resolveModel } from "../resolve-model.js";

export const hello: ModelRequest = { messages: [{ role: "user", content: "Hello there" }] };

/** A model on a scripted server that lasts as long as the test. `call` collects its warnings. */
export async function serve(answer: Answering, options: ModelOptions = {}, spec = "openai:org/m:1b") {
  const server = await startChatServer(answer);
  onTestFinished(server.close);
  const model = await resolveModel(spec, { baseUrl: server.url, env: {}, ...options });
  const warnings: string[] = [];
  return { ...server, model, warnings, call: { onWarning: (warning: string) => void warnings.push(warning) } };
}

export async function read(model: Model, request = hello, call?: CallOptions): Promise<StreamPart[]> {
  const parts = [];
  for await (const part of model.stream?.(request, call) ?? []) parts.push(part);
  return parts;
}

/** A chat completion with one choice. */
export function completion(message: object, end = "stop", rest: object = {}) {
  return { status: 200, body: { choices: [{ message, finish_reason: end }], ...rest } };
}

export const failure = (status: number, error: object, headers?: Record<string, string>) => ({
  status,
  body: { error },
  headers,
});
