import { basename } from "node:path";
import { WhetstoneError } from "@x/core";
import { functionIn, locate } from "../code/functions.js";
import { runProgram } from "../code/process.js";
import { type Context, type Provider, requireTrust } from "../context.js";
import { outputOf } from "./output.js";

/** A command that gets the prompt, the provider's options and the test as three further arguments. No shell sees them. */
export function commandProvider(label: string, command: string, options: object, context: Context): Provider {
  requireTrust(context, `run ${JSON.stringify(command.slice(0, 80))}`);
  const [program = "", ...args] = Array.from(
    command.matchAll(/"([^"]*)"|'([^']*)'|\S+/g),
    ([word, double, single]) => double ?? single ?? word,
  );
  return {
    label,
    async answer({ text, vars }, _, signal) {
      const printed = await runProgram(program, [...args, text, JSON.stringify(options), JSON.stringify({ vars })], {
        cwd: context.folder,
        signal,
      });
      return { output: printed.trim() };
    },
  };
}

/** A Python file with `call_api`, or a JavaScript file that exports a class with `callApi`, or a function. */
export async function fileProvider(
  label: string,
  reference: string,
  options: object,
  context: Context,
): Promise<Provider> {
  const { load } = requireTrust(context, `run ${basename(reference)}`);
  const { file, name } = await locate(reference, context.folder);
  if (file.endsWith(".py")) {
    const call = await functionIn(reference, context.folder, "call_api", load);
    return {
      label,
      answer: async ({ text, vars }, _, signal) => outputOf(await call([text, options, { vars }], signal)),
    };
  }
  async function open(): Promise<(prompt: string, test: object) => unknown> {
    const { value } = await load(file, name);
    const exported = Object(value);
    const made = exported.prototype?.callApi ? new exported(options) : exported;
    if (typeof made?.callApi === "function") return made.callApi.bind(made);
    if (typeof made === "function") return made;
    throw new WhetstoneError("INVALID_ARGUMENT", "The file exports no provider with callApi.", { place: { file } });
  }
  let opening: ReturnType<typeof open> | undefined;
  return {
    label,
    async answer({ text, vars }) {
      opening ??= open();
      return outputOf(await (await opening)(text, { vars }));
    },
  };
}
