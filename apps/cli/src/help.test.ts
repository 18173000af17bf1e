import { expect, test } from "vitest";
import { examples } from "./help.js";
import { createProgram } from "./program.js";

function helpOf(name: string): string {
  const path = name.split(" ").filter(Boolean);
  const command = path.reduce(
    (parent, word) => parent.commands.find((each) => each.name() === word),
    createProgram(() => {}),
  );
  let text = "";
  command.configureOutput({ writeOut: (part) => (text += part) }).outputHelp();
  return text;
}

test("--help puts every command under a job, and starts with the first that a newcomer needs", () => {
  const help = helpOf("");
  expect(help).not.toContain("Commands:");
  expect(help).toMatch(/\nStart:\n {2}init .*\nShip and roll back:\n {2}promote /s);
});

test.each(Object.entries(examples))("the help of '%s' has examples that the command accepts", async (name, lines) => {
  for (const line of lines) {
    expect(helpOf(name)).toContain(`  whetstone ${line}\n`);
    if (line.startsWith("help")) continue;
    const program = createProgram(() => {}).hook("preAction", () => Promise.reject("accepted"));
    const words = line.match(/(?:"[^"]*"|\S)+/g).map((word) => word.replaceAll('"', ""));
    await expect(program.parseAsync(words, { from: "user" }), line).rejects.toBe("accepted");
  }
});
