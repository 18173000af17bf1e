import { randomUUID } from "node:crypto";
import { ReadableStream, TextEncoderStream } from "node:stream/web";
import {
  type ChatHead,
  type ChatRequest,
  chatCompletion,
  chatEndEvents,
  chatEvent,
  chatRequestSchema,
  chatTextEvent,
  isStop,
  type ModelResponse,
  readChatRequest,
  type StreamPart,
  WhetstoneError,
} from "@x/core";
import type { ExecuteOptions, Whetstone } from "@x/integration";
import * as z from "zod";
import { Refusal } from "../errors.js";
import { route } from "../route.js";
import { fields } from "../schemas/common.js";
import type { Services } from "../services.js";

/** An answer as it comes. Its head is complete once the last part has been read. */
interface Answering {
  readonly head: { -readonly [Field in keyof ChatHead]: ChatHead[Field] };
  readonly parts: AsyncGenerator<StreamPart>;
}

export const chatRoute = route({
  id: "createChatCompletion",
  summary: "Run the prompt whetstone:NAME for an OpenAI client, and record the execution",
  method: "POST",
  path: "/v1/chat/completions",
  scope: "execute",
  body: chatRequestSchema.meta({ id: "ChatRequest" }),
  reply: z.looseObject({ id: z.string(), choices: z.array(fields) }).meta({ id: "ChatCompletion" }),
  async handle({ body, context }, services) {
    const chat = readChatRequest(body);
    const { signal } = context.req.raw;
    const options = {
      signal,
      user: body.user ?? undefined,
      metadata: body.metadata ?? undefined,
      beside: earlierIn(body.beside),
    };
    const head = { id: randomUUID(), created: Math.floor(Date.now() / 1000), model: chat.model };
    const answering = chat.prompt === undefined ? passingOn : executing;
    const parts = answering(services.whetstone, chat, head, options);
    // A failure before the first word still gets its own status.
    const { value: first } = await parts.next().catch((error) => {
      throw signal.aborted ? new Refusal("CANCELLED", "The caller hung up.", { status: 499 }) : error;
    });
    if (!chat.stream) return chatCompletion(head, first.response);
    const events = ReadableStream.from(eventsOf(services, chat, { head, parts }, first)).pipeThrough(
      new TextEncoderStream(),
    );
    return new Response(events as never, {
      headers: { "content-type": "text/event-stream", "cache-control": "no-store" },
    });
  },
});

async function* executing(
  whetstone: Whetstone,
  chat: ChatRequest,
  head: Answering["head"],
  options: ExecuteOptions,
): Answering["parts"] {
  const ref = chat.prompt ?? "";
  const { version, rollout } = await whetstone.served(ref);
  for (const each of [version, rollout?.candidate]) if (each) await whetstone.forServer.requireOwnEmbedder(each.prompt);
  const given = [ref, chat.variables, { ...options, addition: chat.request }] as const;
  const stream = chat.stream ? whetstone.stream(...given) : undefined;
  head.id = stream?.id ?? head.id;
  for await (const part of stream ?? [{ type: "finish" as const, execution: await whetstone.execute(...given) }]) {
    if (part.type === "finish")
      Object.assign(head, {
        id: part.execution.id,
        system_fingerprint: `${part.execution.name}@${part.execution.version}`,
      });
    yield part.type === "text" ? part : { type: "finish", response: part.execution };
  }
}

/** A call that names no prompt belongs to no version, so it is neither screened nor recorded. */
async function* passingOn(
  whetstone: Whetstone,
  chat: ChatRequest,
  _: ChatHead,
  { signal }: ExecuteOptions,
): Answering["parts"] {
  const model = await whetstone.forServer.modelNamed(chat.model);
  if (chat.stream && model.stream) yield* model.stream(chat.request, { signal });
  else yield { type: "finish", response: await model.generate(chat.request, { signal }) };
}

async function* eventsOf(
  services: Services,
  { wantsUsage }: ChatRequest,
  { head, parts }: Answering,
  first: StreamPart,
) {
  const unsent = ({ text, finishReason }: ModelResponse) => (finishReason === "refusal" ? "" : text);
  try {
    yield chatTextEvent(head, first.type === "text" ? first.text : unsent(first.response), true);
    for await (const part of first.type === "text" ? parts : [first]) {
      yield part.type === "text"
        ? chatTextEvent(head, part.text, false)
        : chatEndEvents(head, part.response, wantsUsage);
    }
  } catch (error) {
    if (!isStop(error)) yield chatEvent({ error: services.explain(error).error });
  } finally {
    await parts.return(undefined);
  }
}

function earlierIn(fingerprint?: string | null): ExecuteOptions["beside"] {
  if (fingerprint === undefined || fingerprint === null) return undefined;
  const [, name, version] = /^(.+)@([\da-f]{64})$/.exec(fingerprint) ?? [];
  if (name && version) return { name, version };
  throw new WhetstoneError("INVALID_ARGUMENT", "The field beside must be the system_fingerprint of an earlier reply.", {
    place: { field: "beside" },
  });
}
