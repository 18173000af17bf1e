import type { Command } from "commander";

/** Makes a command and those below it refuse a second value for a flag that keeps one, as the first would be lost. */
export function refuseRepeatedFlags(command: Command): void {
  for (const option of command.options.filter(({ required, optional }) => required || optional)) {
    let given = 0;
    command.on(`option:${option.name()}`, () => {
      const keepsAll = Array.isArray(command.getOptionValue(option.attributeName()));
      if (++given === 1 || keepsAll) return;
      command.error(`error: ${option.long} takes one value, and was given more than once. Keep the one that you mean.`);
    });
  }
  command.commands.forEach(refuseRepeatedFlags);
}
