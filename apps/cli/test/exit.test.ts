import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { project } from "./cli.js";

const files = { "p.txt": "{{text}}", "rows.csv": "text,expected\na,x\n" };
const evaluate = ["eval", "p.txt", "--data", "rows.csv", "--task", "task.mjs", "--json"];
const idleChild = 'spawn(process.execPath, ["-e", "setTimeout(() => {}, 300_000)"]';
const taskThat = (leaves: string) => `
  import { spawn } from "node:child_process";
  import { writeFileSync } from "node:fs";
  export default async () => { ${leaves}; return "x"; };`;

test("the command ends although its task left a timer and a child that shares its output", async () => {
  const task = taskThat(`setInterval(() => {}, 1000); ${idleChild}, { stdio: "inherit" })`);
  const { run } = await project({ ...files, "task.mjs": task });
  const { code, stdout } = await run(...evaluate);
  expect([code, JSON.parse(stdout).score]).toEqual([0, 1]);
});

test("a slow reader gets the whole output, and the exit code is the command's", async () => {
  const length = 3_000_000;
  const task = taskThat(`setInterval(() => {}, 1000); console.log("-".repeat(${length})); return "wrong"`);
  const { start } = await project({ ...files, "task.mjs": task });
  const { child, finished } = start(...evaluate, "--fail-on", "below:1");
  child.stdout?.pause();
  await once(child.stderr as NodeJS.ReadableStream, "data");
  await setTimeout(1500);
  child.stdout?.resume();
  const { code, stdout } = await finished;
  expect([code, JSON.parse(stdout.slice(length)).score]).toEqual([1, 0]);
});

test("a child that the task let go of lives on", async () => {
  const leaves = `const child = ${idleChild}, { stdio: "ignore" }); child.unref(); writeFileSync("pid", String(child.pid))`;
  const { run, folder } = await project({ ...files, "task.mjs": taskThat(`setInterval(() => {}, 1000); ${leaves}`) });
  await run(...evaluate);
  const pid = Number(readFileSync(join(folder, "pid"), "utf8"));
  onTestFinished(() => void process.kill(pid));
  expect(process.kill(pid, 0)).toBe(true);
});
