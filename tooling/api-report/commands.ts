import { createProgram } from "../../apps/cli/src/program.js";

type Command = ReturnType<typeof createProgram>;

/** Every command with its arguments, and under it its flags with their choices and defaults. */
export function commandLines(command: Command = createProgram(() => {}), parent = ""): string[] {
  const path = `${parent} ${[command.name(), ...command.aliases()].join("|")}`.trim();
  const args = command.registeredArguments.map((each) => {
    const name = `${each.name()}${each.variadic ? "..." : ""}`;
    return `${each.required ? `<${name}>` : `[${name}]`}${valuesOf(each)}`;
  });
  const flags = command.options.map((each) => `  ${each.flags}${each.mandatory ? " required" : ""}${valuesOf(each)}`);
  const children = command.commands.toSorted((a, b) => a.name().localeCompare(b.name(), "en"));
  return [[path, ...args].join(" "), ...flags.sort(), ...children.flatMap((child) => commandLines(child, path))];
}

function valuesOf({ argChoices, defaultValue }: { argChoices?: string[]; defaultValue?: unknown }): string {
  const choices = argChoices ? ` of ${argChoices.join("|")}` : "";
  return defaultValue === undefined ? choices : `${choices} = ${JSON.stringify(defaultValue)}`;
}
