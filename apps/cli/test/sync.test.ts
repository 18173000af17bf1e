import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "./cli.js";

const name = "دعم/فرز";
const host = `name: ${name}\nsections:\n  - include: policy@production\n  - role: user\n    content: "Old {{text}}" # why\n`;
const files = { "prompts/policy.txt": "Be kind.", "prompts/a.yaml": host };
const states = ({ prompts }: { prompts: { name: string; state: string }[] }) =>
  Object.fromEntries(prompts.map((each) => [each.name, each.state]));

test("a fresh clone that includes a label is told how to push, and then has types", async () => {
  const { folder, run, json } = await project(files);
  const refused = await run("push");
  expect(refused.code).toBe(1);
  expect(refused.stdout).toMatch(/^refused .*a\.yaml.*push with --label production\.$/m);
  expect(states(await json("push", "--label", "production"))).toEqual({ policy: "same", [name]: "pushed" });
  expect(await json("types", "--label", "production")).toMatchObject({ names: ["policy", name] });
  expect(readFileSync(join(folder, "whetstone-prompts.ts"), "utf8")).toMatch(/دعم\/فرز.*text/s);
});

test("pull writes a newer version, and leaves an edited file alone", async () => {
  const edits = { "b.yaml": host.replace("Old", "New"), "c.yaml": host.replace("Old", "Newest") };
  const { folder, run, json } = await project({ ...files, ...edits });
  const file = join(folder, "prompts/a.yaml");
  await json("push", "--label", "production");
  await json("commit", "b.yaml");
  expect(states(await json("pull"))).toEqual({ policy: "same", [name]: "pulled" });
  expect(readFileSync(file, "utf8")).toBe(edits["b.yaml"]);

  writeFileSync(file, host.replace("Old", "Mine"));
  await json("commit", "c.yaml");
  expect(states(await json("status"))).toEqual({ policy: "same", [name]: "conflict" });
  expect(await run("pull")).toMatchObject({ code: 1, stderr: expect.stringContaining("1 conflict") });
  expect(readFileSync(file, "utf8")).toBe(host.replace("Old", "Mine"));
});

test("commit takes a file's name and details, and --name replaces only the name", async () => {
  const { json } = await project({
    "a@2.md": "---\nname: triage\ndescription: Routes\ntags: [support]\n---\n{{text}}",
  });
  await json("commit", "a@2.md");
  await json("commit", "a@2.md", "--name", "copy");
  const details = { description: "Routes", tags: ["support"] };
  expect((await json("list")).prompts).toMatchObject([
    { name: "copy", ...details },
    { name: "triage", ...details },
  ]);
});
