import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { expect, test } from "vitest";
import { csvOf, project } from "./cli.js";

const files = {
  "p.txt": "Route {{text}}",
  "careful.txt": "Route carefully {{text}}",
  "inputs.csv": csvOf(Array.from({ length: 80 }, (_, n) => ({ text: `ticket-${n}` }))),
};

test("a program judges over standard input, goes on after a slip, and promotes", async () => {
  const { start, run, json } = await project(files, (request) =>
    /carefully ticket-\d*[05]\b/.test(JSON.stringify(request)) ? "billing" : "shipping",
  );
  const args = ["judge", "p.txt", "careful.txt", "--data", "inputs.csv"];
  function judged(reply: (left: string, line: number) => string, ...more: string[]) {
    const { child, finished } = start(...args, "--stdio", ...more);
    let line = 0;
    createInterface({ input: child.stdout as Readable }).on("line", (text) => {
      const { left } = JSON.parse(text);
      if (left) child.stdin?.write(`${reply(left, ++line)}\r\n`);
    });
    return finished;
  }
  const careful = (left: string) => (left === "billing" ? "left" : "right");

  expect((await run(...args)).stderr).toContain("no terminal");
  const slipped = await judged((left, line) => (line === 4 ? "lfet" : careful(left)));
  expect(slipped).toMatchObject({ code: 2, stderr: expect.stringMatching(/line 4.*"lfet" is no judgment/s) });
  expect((await json("judge")).items).toMatchObject([{ state: "open", judgments: 3 }]);

  const lines = (await judged(careful, "--promote")).stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(Object.keys(lines[0])).toEqual(["input", "left", "right"]);
  expect(lines.at(-1)).toMatchObject({ verdict: "better", judgments: 3 + lines.length - 1, promoted: true });
  expect((await run("render", "p@production", "--var", "text=x")).stdout).toContain("carefully");
});
