// One message of a conversation, as Whetstone, OpenAI and the AI SDK write it.
import { z } from "zod";
import type { Message, ToolCall } from "../ports/model.js";
import { asText } from "./template.js";

/** Checks a value, and names its place within the message if it is at fault. */
type Read = <T>(schema: z.ZodType<T>, value: unknown, ...path: PropertyKey[]) => T;

const text = z.string();
const ownCall = z.object({ id: text, name: text, arguments: z.unknown(), signature: text.optional() });
const openAiCall = z.object({ id: text, function: z.object({ name: text, arguments: z.unknown() }) });

const message = z.object({
  role: z.enum(["system", "developer", "user", "assistant", "tool"]),
  content: z.unknown().optional(),
  parts: z.array(z.unknown()).optional(),
  toolCalls: z.array(ownCall).optional(),
  toolCallId: text.optional(),
  tool_calls: z.array(openAiCall).nullish(),
  tool_call_id: text.nullish(),
  refusal: text.nullish(),
});

const anyPart = z.object({ type: text });
const parts = z.array(z.unknown(), "It must be a text or a list of parts");
const textPart = z.object({ text });
const toolPart = z.object({
  toolCallId: text,
  toolName: text.optional(),
  errorText: text.optional(),
  input: z.unknown().optional(),
  output: z.unknown().optional(),
});
const wrapped = z.object({ type: z.enum(["text", "json", "error-text", "error-json", "content"]), value: z.unknown() });
const unreadable = z.never("Only text and calls of tools can be read, and no images or files");

/** These say nothing to the model in a later turn. */
const unsent = /^(reasoning|step-start|source-.*|data-.*)$/;

/** A message whose parts hold results of tools becomes several. */
export function messagesOf(value: unknown, read: Read): Message[] {
  const given = read(message, value);
  const role = given.role === "developer" ? "system" : given.role;
  const called = given.tool_calls?.map(({ id, function: call }) => ({
    id,
    name: call.name,
    arguments: parsed(call.arguments),
  }));
  const toolCalls = given.toolCalls ?? (called?.length ? called : undefined);
  const toolCallId = given.toolCallId ?? given.tool_call_id ?? undefined;
  const content = given.parts ?? given.content ?? given.refusal ?? (toolCalls && "");
  const own = { role, content: "", ...(toolCalls && { toolCalls }), ...(toolCallId !== undefined && { toolCallId }) };
  if (typeof content === "string") return [{ ...own, content }];

  const field = given.parts ? "parts" : "content";
  const messages: Message[] = [];
  let step = { texts: [] as string[], calls: [...(toolCalls ?? [])] as ToolCall[], results: [] as Message[] };
  function endStep(): void {
    const { texts, calls, results } = step;
    if (texts.length + calls.length > 0)
      messages.push({ ...own, content: texts.join("\n"), ...(calls.length > 0 && { toolCalls: calls }) });
    messages.push(...results);
    step = { texts: [], calls: [], results: [] };
  }
  for (const [at, part] of read(parts, content, field).entries()) {
    const { type } = read(anyPart, part, field, at);
    if (unsent.test(type)) continue;
    if (/^(input_|output_)?text$/.test(type)) {
      // What the model says after a result is its next reply.
      if (step.results.length > 0) endStep();
      step.texts.push(read(textPart, part, field, at).text);
    } else if (/^(tool-|dynamic-tool$)/.test(type)) {
      const {
        toolCallId: id,
        toolName: name = type.slice("tool-".length),
        input = {},
        output,
        errorText,
      } = read(toolPart, part, field, at);
      if (type !== "tool-result") step.calls.push({ id, name, arguments: input });
      const result =
        errorText ?? (type === "tool-result" ? (wrapped.safeParse(output).data ?? { value: output }).value : output);
      if (result !== undefined) step.results.push({ role: "tool", toolCallId: id, content: asText(result) });
    } else read(unreadable, part, field, at);
  }
  endStep();
  return messages;
}

/** OpenAI holds arguments as JSON text. Where the model wrote no JSON, they stay text. */
function parsed(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}
