import { limits, WhetstoneError } from "@x/core";
import { configSchema } from "@x/integration";
import { expect, test, vi } from "vitest";
import { reportFailure } from "../../../apps/cli/src/failure.js";
import { createProgram } from "../../../apps/cli/src/program.js";
import { read, rowsOf } from "./pages.js";

const codeIn = (cell = "") => [...cell.matchAll(/`([^`]+)`/g)].map(([, code]) => code);
const units = { MiB: 2 ** 20, seconds: 1000 };

function amountOf(text) {
  const [, digits, unit] = /^([\d,.]*\d) ?(\w*)/.exec(text);
  return Number(digits.replaceAll(",", "")) * (units[unit] ?? 1);
}

test("cli.md has every command with every flag, and no others", () => {
  const flagsOf = (command) => command.options.flatMap(({ short, long }) => (short ? [short, long] : long)).sort();
  const leavesOf = (parent, path = []) =>
    parent.commands.flatMap((command) =>
      command.commands.length > 0
        ? leavesOf(command, [...path, command.name()])
        : [[[...path, command.name()].join(" "), flagsOf(command)]],
    );
  const program = createProgram(() => {});

  const rows = rowsOf(read("apps/docs/reference/cli.md")).filter(({ cells }) => cells[0].startsWith("`"));
  const named = (cell) => codeIn(cell).flatMap((code) => /^--?\w[\w-]*/.exec(code) ?? []);
  const table = (anchor) => rows.filter(({ section }) => section === anchor).flatMap(({ cells }) => named(cells[0]));
  const linked = (cell) => [...cell.matchAll(/\(#([\w-]+-flags)\)/g)].flatMap(([, anchor]) => table(anchor));
  const documented = rows
    .filter(({ section }) => !section.endsWith("-flags"))
    .map(({ cells: [usage, , flags] }) => [
      /^`([a-z -]+)/.exec(usage)[1].trim(),
      [...named(flags), ...linked(flags)].sort(),
    ]);

  expect(Object.fromEntries(documented)).toEqual(Object.fromEntries(leavesOf(program)));
  expect(table("global-flags").sort()).toEqual(flagsOf(program));
});

test("config.md has every field with its default, and no others", () => {
  const literal = (code) => (/^(true|false|\[\]|\{\})$/.test(code) ? JSON.parse(code) : code);
  const defaultOf = (text) =>
    text === "none" ? undefined : /^`/.test(text) ? literal(codeIn(text)[0]) : amountOf(text);
  const documented = rowsOf(read("apps/docs/reference/config.md")).flatMap(({ section, cells: [names, defaults] }) => {
    const values = defaults.split(", ");
    return codeIn(names).map((name, at) => [`${section}.${name}`, defaultOf(values[at] ?? values[0])]);
  });
  const defaults = configSchema.parse({});
  const fields = Object.entries(configSchema.shape).flatMap(([section, schema]) =>
    Object.keys(schema.unwrap().shape).map((name) => [`${section}.${name}`, defaults[section][name]]),
  );
  expect(Object.fromEntries(documented)).toStrictEqual(Object.fromEntries(fields));
});

const errorRows = (anchor) => rowsOf(read("apps/docs/reference/errors.md")).filter(({ section }) => section === anchor);

test("errors.md has every limit with its value, and no others", () => {
  const documented = errorRows("limits").flatMap(({ cells: [, amount, name] }) =>
    codeIn(name).map((key) => [key, amountOf(amount)]),
  );
  expect(Object.fromEntries(documented)).toEqual(limits);
});

test("errors.md has every error code with its exit code, and no others", ({ onTestFinished }) => {
  const quiet = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => quiet.mockRestore());
  const codes = [...read("packages/core/src/error.ts").matchAll(/\| "([A-Z_]+)"/g)].map(([, code]) => code);
  const exits = codes.map((code) => [code, reportFailure(new WhetstoneError(code, "A test."), false)]);
  const documented = errorRows("error-codes").map(({ cells: [code, exit] }) => [codeIn(code)[0], Number(exit)]);
  expect(codes).toContain("NOT_FOUND");
  expect(Object.fromEntries(documented)).toEqual(Object.fromEntries(exits));
});
