import { join } from "node:path";
import { createWhetstone } from "@x/integration";
import { expect, test } from "vitest";
import { csvOf, project } from "./cli.js";

test("a conflict is shown, settled, and rolled back", async () => {
  const { run, json } = await project({
    "p.txt": "---\ndescription: Replies\n---\nBe brief.\n{{x}}",
    "a.txt": "Be kind.\n{{x}}",
    "b.txt": "Be terse.\n{{x}} {y}",
  });
  await json("commit", "p.txt", "--tag", "support");
  await json("branch", "p", "side");
  await json("commit", "a.txt", "--name", "p");
  expect((await run("commit", "b.txt", "--name", "p", "--branch", "side")).stderr).toContain(
    "{y} is sent as it is written",
  );
  const conflict = await run("merge", "p", "side");
  expect(conflict).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("'sections.user.content:1'\n<<<<<<< ours (main)"),
  });
  expect(await json("merge", "p", "side", "--theirs", "sections.user.content:1")).toMatchObject({
    status: "merged",
    number: 4,
  });
  await json("rollback", "p", "--branch", "main", "--to", "2");
  expect((await run("diff", "p@1", "p", "--by", "word")).stdout).toContain("Be [-brief-]{+kind+}.");
  expect((await run("log", "p", "--moves", "-n", "1")).stdout).toContain("main  4 → 5  Back to version 2");
  expect((await json("list", "--tag", "support")).prompts).toMatchObject([
    { name: "p", description: "Replies", head: { number: 5 } },
  ]);
}, 120_000);

test("a file that includes a stored prompt is rendered, evaluated and improved", async () => {
  const rows = Array.from({ length: 60 }, (_, at) => ({ n: String(at), expected: at % 2 ? "odd" : "even" }));
  const { run, json } = await project(
    {
      "policy.txt": "Never guess.",
      "bot.yaml":
        'messages:\n- {include: policy, role: system}\n- {role: user, content: "{{n}}"}\ninputSchema: {properties: {n: {type: integer}}}',
      "rows.csv": csvOf(rows),
    },
    (request) => (JSON.stringify(request).includes("Never guess.") ? "odd" : "no policy"),
  );
  await json("commit", "policy.txt");
  expect((await json("render", "bot.yaml", "--var", "n=3")).messages[0]).toEqual({
    role: "system",
    content: "Never guess.",
  });
  expect((await json("eval", "bot.yaml", "--data", "rows.csv")).score).toBe(0.5);
  const { version } = await json("improve", "bot.yaml", "--data", "rows.csv", "--budget", "200");
  expect((await json("show", `bot@${version}`)).prompt.sections).toContainEqual(
    expect.objectContaining({ content: "Never guess.", frozen: true }),
  );
  expect(await run("render", "bot", "--var", "n=three")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("must be integer"),
  });
  expect((await json("show", "policy")).usedBy).toMatchObject([{ name: "bot", outdated: false }]);
}, 120_000);

test("diff shows a change that is only in Langfuse's config", async () => {
  const { folder, run } = await project({});
  const whetstone = await createWhetstone({ db: join(folder, "store.db"), env: {} });
  for (const model of ["small", "large"]) {
    await whetstone.forServer.langfuse.createPrompt({ name: "p", prompt: "Hi", config: { model } });
  }
  await whetstone.close();
  for (const flags of [[], ["--by", "word"]]) {
    const { stdout } = await run("diff", "p@1", "p@2", "--db", "store.db", ...flags);
    expect(stdout).toContain("-  model: small\n+  model: large");
  }
});
