// What the AI SDK puts on a span, in its versions 6 and 7, as Langfuse's own SDKs would have sent it.
import { parseJson } from "../guards/json.js";

type Attribute = (...keys: string[]) => string | undefined;

/** An attribute that is no JSON says nothing. */
export function jsonIn(text = "null"): unknown {
  try {
    return parseJson(Buffer.from(text));
  } catch {
    return undefined;
  }
}

/** `undefined` unless every part is text. */
function textOf(parts: unknown): string | undefined {
  if (!Array.isArray(parts)) return typeof parts === "string" ? parts : undefined;
  const said = parts.map(Object).filter(({ type }) => type !== "reasoning");
  return said.every(({ type }) => type === "text") ? said.map((part) => part.text ?? part.content).join("") : undefined;
}

function messagesIn(text?: string): { role: unknown; content: unknown }[] | undefined {
  const messages = jsonIn(text);
  if (!Array.isArray(messages)) return undefined;
  return messages
    .map(Object)
    .map(({ role, parts, content = parts }) => ({ role, content: textOf(content) ?? content }));
}

export function readAiSdk(get: Attribute) {
  const link = Object(jsonIn(get("ai.telemetry.metadata.langfusePrompt")));
  const system = textOf(jsonIn(get("gen_ai.system_instructions")));
  const asked = messagesIn(get("ai.prompt.messages", "gen_ai.input.messages"));
  const [answer] = messagesIn(get("gen_ai.output.messages")) ?? [];
  return {
    ...(typeof link.name === "string" &&
      !link.isFallback && { name: String(link.name), version: String(link.version) }),
    input: asked && JSON.stringify([...(system === undefined ? [] : [{ role: "system", content: system }]), ...asked]),
    output:
      get("ai.response.text", "ai.response.object", "ai.response.toolCalls") ??
      (answer && JSON.stringify({ ...answer, role: "assistant" })),
    /** It spans calls that have spans of their own, and would count them twice. */
    isWrapper: get("gen_ai.operation.name") === "invoke_agent",
  };
}
