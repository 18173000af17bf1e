import { readFile } from "node:fs/promises";
import { type Message, type ModelRequest, messageOf, WhetstoneError } from "@x/core";
import { decodeText } from "@x/formats";
import { z } from "zod";
import type { Runtime } from "./runtime.js";
import type { Source } from "./source.js";
import type { TextTokenizer } from "./tokenizer.js";

const namedTemplates = z.array(z.object({ name: z.string(), template: z.string() }));
const tokenText = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]);

/** Turns requests into tokens the way the model was trained to see them. */
export async function loadChatTemplate(
  runtime: Runtime,
  source: Source,
  tokenizer: TextTokenizer,
  signal?: AbortSignal,
) {
  const template = new runtime.Template(await templateText(source, tokenizer.config.chat_template, signal));
  const named = (name: string) => tokenText.safeParse(tokenizer.config[name]).data;
  const tokens = Object.fromEntries(
    ["bos_token", "eos_token", "pad_token", "unk_token"].map((key) => [key, named(key)]),
  );
  const endToken = tokens.eos_token === undefined ? undefined : tokenizer.idOf(tokens.eos_token);

  const encode = (request: ModelRequest): number[] =>
    tokenizer.encodeTemplate((asText) => {
      const messages = withSchema(request).map(({ role, content }) => ({
        role: asText(role),
        content: asText(content),
      }));
      try {
        return template.render({ ...tokens, messages, add_generation_prompt: true });
      } catch (cause) {
        const problem = `The chat template of ${source.name} refuses these messages: ${messageOf(cause)}`;
        throw new WhetstoneError("INVALID_ARGUMENT", problem, { cause });
      }
    });
  return { encode, endToken };
}

async function templateText(source: Source, configured: unknown, signal?: AbortSignal): Promise<string> {
  if (typeof configured === "string") return configured;
  const listed = namedTemplates.safeParse(configured).data?.find(({ name }) => name === "default");
  if (listed) return listed.template;
  const file = await source.find("chat_template.jinja", signal);
  if (file) return decodeText(await readFile(file), file);
  throw new WhetstoneError("UNKNOWN_MODEL", `${source.name} has no chat template, so it is no chat model.`, {
    hint: 'Choose its instruction-tuned variant, whose name often ends in "-Instruct".',
  });
}

/** The schema joins the last user message, as some templates refuse a system message and others replace their own. */
function withSchema({ messages, outputSchema }: ModelRequest): readonly Message[] {
  // Earlier answers show a small model the shape better than the schema does, and the engine holds it to that.
  if (!outputSchema || messages.some(({ role, content }) => role === "assistant" && /^[[{]/.test(content)))
    return messages;
  const instruction = `Answer with JSON alone. It must match this JSON Schema:\n${JSON.stringify(outputSchema)}`;
  const at = messages.findLastIndex(({ role }) => role === "user");
  if (at < 0) return [...messages, { role: "user", content: instruction }];
  return messages.with(at, { role: "user", content: `${messages[at]?.content}\n\n${instruction}` });
}
