import { createRenderer, type Message, variablesOf, WhetstoneError } from "@x/core";
import { checkInput, dotpromptEngine, readPromptFile } from "@x/versioning";
import type { ModelFlags } from "../flags.js";
import type { Outcome } from "../outcome.js";
import { paint, printable } from "../print/text.js";
import { promptSource } from "../prompt-source.js";

export async function run(argument: string, flags: ModelFlags & { var?: string[] }): Promise<Outcome> {
  const variables = Object.fromEntries((flags.var ?? []).map(parseVariable));
  const messages = await messagesOf(argument, variables, flags);
  const text = messages.map(({ role, content }) => `${paint("dim", `[${role}]`)}\n${content}`).join("\n\n");
  return { json: { messages }, text };
}

async function messagesOf(
  argument: string,
  variables: Record<string, string>,
  flags: ModelFlags,
): Promise<readonly Message[]> {
  const source = promptSource(argument);
  const prompt = typeof source === "string" ? undefined : await readPromptFile(source.file);
  // A plain file needs neither the store nor a retriever, and starts much faster without them.
  if (prompt && !prompt.includes && !prompt.examples?.nearest && !prompt.examples?.references) {
    const render = await createRenderer(prompt, { dotprompt: dotpromptEngine });
    const { messages } = await render(variables);
    await checkInput(prompt, variables);
    const unused = Object.keys(variables).filter((name) => !variablesOf(prompt).includes(name));
    if (unused.length > 0)
      process.stderr.write(printable(`warning: The prompt has no variable "${unused.join('", "')}".\n`));
    return messages;
  }
  const { withWhetstone } = await import("../open.js");
  return withWhetstone(flags, (whetstone) => whetstone.render(source, variables));
}

export function parseVariable(pair: string): [string, string] {
  const at = pair.indexOf("=");
  if (at < 1) throw new WhetstoneError("INVALID_ARGUMENT", `--var takes name=value, not "${pair}".`);
  return [pair.slice(0, at), pair.slice(at + 1)];
}
