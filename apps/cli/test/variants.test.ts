import { expect, test } from "vitest";
import { project } from "./cli.js";

const file = `system: Base.
template: Ask {{text}}
variants:
  overrides:
    - { name: deepseek, family: deepseek, user: "Deep {{text}}", strategy: { name: cot } }
  addOns:
    - { name: refunds, when: { variable: text, contains: refund }, content: Policy. }
`;

test("render says which layer gave each part, alike for a file and a stored prompt", async () => {
  const { run, json } = await project({ "a.yaml": file });
  const flags = ["--var", "text=refund", "--model", "openai:deepseek-chat", "--explain"];
  const explained = await json("render", "a.yaml", ...flags);
  expect(explained).toMatchObject({
    messages: [{ content: "Base." }, { content: "Deep refund\n\nPolicy." }],
    parts: { system: null, user: "deepseek" },
    addOns: [{ name: "refunds", applied: true }],
    strategy: { name: "cot" },
  });
  await json("commit", "a.yaml", "--name", "a");
  expect(await json("render", "a", ...flags)).toEqual(explained);
  const { stdout, stderr } = await run("render", "a", ...flags);
  expect(stdout).toMatch(/system +base\n +user +override "deepseek"/);
  expect(stderr).toMatch(/strategy "cot"/);
  expect(await run("render", "a.yaml", "--model", "deepseek-chat")).toMatchObject({ code: 2 });
});
