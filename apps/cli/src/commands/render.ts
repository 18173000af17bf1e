import { createRenderer, explainVariants, forModel, variablesOf, WhetstoneError } from "@x/core";
import type { Explanation } from "@x/integration";
import { checkInput, dotpromptEngine, readPromptFile, slipWarnings } from "@x/versioning";
import type { ModelFlags } from "../flags.js";
import type { Outcome } from "../outcome.js";
import { paint, printable } from "../print/text.js";
import { promptSource } from "../prompt-source.js";

type Flags = ModelFlags & { var?: string[]; explain?: boolean };

export async function run(argument: string, flags: Flags): Promise<Outcome> {
  if (flags.model !== undefined && !/^(?:openai|anthropic|local):\S/.test(flags.model)) {
    throw new WhetstoneError("UNKNOWN_MODEL", "--model takes openai:NAME, anthropic:NAME or local:NAME.");
  }
  const variables = Object.fromEntries((flags.var ?? []).map(parseVariable));
  const explanation = await explained(argument, variables, flags);
  const { messages, strategy, warnings } = explanation;
  for (const warning of warnings) warn(warning);
  if (strategy)
    warn(`The strategy "${strategy.name}" adds to these messages, and takes the answer from the reasoning.`);
  const blocks = messages.map(({ role, content, toolCalls = [] }) => {
    const calls = toolCalls.map((call) => `${call.name}(${JSON.stringify(call.arguments)})`);
    return [paint("dim", `[${role}]`), ...(content || calls.length === 0 ? [content] : []), ...calls].join("\n");
  });
  if (!flags.explain) return { json: { messages, strategy }, text: blocks.join("\n\n") };
  return { json: explanation, text: [...blocks, layerLines(explanation).join("\n")].join("\n\n") };
}

async function explained(argument: string, variables: Record<string, string>, flags: Flags): Promise<Explanation> {
  const source = promptSource(argument);
  const file = typeof source === "string" ? undefined : await readPromptFile(source.file);
  // A plain file needs neither the store nor a retriever, and starts much faster without them.
  if (file && !file.includes) {
    const model = file.variants || flags.explain ? await modelOf(flags) : "";
    const { strategy, ...prompt } = forModel(file, model);
    if (!prompt.examples?.nearest && !prompt.examples?.references && !prompt.context && !prompt.roles) {
      const render = await createRenderer(prompt, { dotprompt: dotpromptEngine });
      const { messages } = await render(variables);
      await checkInput(prompt, variables);
      const unused = Object.keys(variables).filter((name) => !variablesOf(file).includes(name));
      const warnings = [
        ...slipWarnings(prompt),
        ...(unused.length > 0 ? [`The prompt has no variable "${unused.join('", "')}".`] : []),
      ];
      return { model, messages, strategy, warnings, ...explainVariants(file, model, variables) };
    }
  }
  const { withWhetstone } = await import("../open.js");
  return withWhetstone(flags, (whetstone) => whetstone.explain(source, variables));
}

async function modelOf({ model }: Flags): Promise<string> {
  return model ?? (process.env.WHETSTONE_MODEL || (await import("@x/models")).defaultModel);
}

function layerLines({ model, parts, addOns }: Explanation): string[] {
  const shown = Object.entries(parts).filter(([part, layer]) => layer || part === "system" || part === "user");
  return [
    `For ${model}:`,
    ...shown.map(([part, layer]) => `  ${part.padEnd(9)} ${layer === null ? "base" : `override "${layer}"`}`),
    ...addOns.map(
      ({ name, role, applied }) => `  add-on    "${name}" ${applied ? `ends the ${role} message` : "does not apply"}`,
    ),
  ];
}

function warn(warning: string): void {
  process.stderr.write(printable(`warning: ${warning}\n`));
}

export function parseVariable(pair: string): [string, string] {
  const at = pair.indexOf("=");
  if (at < 1) throw new WhetstoneError("INVALID_ARGUMENT", `--var takes name=value, not "${pair}".`);
  return [pair.slice(0, at), pair.slice(at + 1)];
}
