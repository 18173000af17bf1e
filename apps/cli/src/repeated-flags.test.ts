import type { Command } from "commander";
import { expect, test } from "vitest";
import { collect } from "./flags.js";
import { createProgram } from "./program.js";

const below = (command: Command): Command[] => [command, ...command.commands.flatMap(below)];
const newCommands = () => below(createProgram(() => {}));

test("on every command, a flag that is repeated is refused unless it keeps every value", () => {
  const refused = new Set<string | undefined>();
  for (const command of newCommands()) {
    command.configureOutput({ writeErr() {} });
    for (const { long = "", required, argChoices, parseArg } of command.options) {
      const flag = required ? [long, argChoices?.[0] ?? "1"] : [long];
      const parse = () => command.parseOptions([...flag, ...flag]);
      if (long === "--version") continue;
      if (!required || parseArg === collect) expect(parse).not.toThrow();
      else {
        expect(parse).toThrow(`${long} takes one value, and was given more than once`);
        refused.add(long);
      }
    }
  }
  expect([...refused]).toEqual(expect.arrayContaining(["--db", "--model", "--scorer", "--label", "--port"]));
});

test("a flag's short and long forms count as one", () => {
  const commit = newCommands().find((command) => command.name() === "commit");
  commit?.configureOutput({ writeErr() {} });
  expect(() => commit?.parseOptions(["-m", "one", "--message=two"])).toThrow("--message takes one value");
});
