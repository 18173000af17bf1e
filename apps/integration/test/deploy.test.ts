import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scriptedModel } from "@x/core";
import { pullFolder, pushFolder } from "@x/versioning";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { createWhetstone } from "../src/index.js";

const chat = (text: string, include = "policy") =>
  `sections:\n  - include: ${include}\n  - role: user\n    content: ${text}\n`;

/** A store, and a folder of prompts whose lock file is thrown away after each deploy, as in CI. */
async function team() {
  const whetstone = await createWhetstone({ db: ":memory:", model: scriptedModel(() => "") });
  onTestFinished(() => whetstone.close());
  const folder = join(tempFolder({}), "prompts");
  mkdirSync(folder);
  const write = (file: string, text: string) => writeFileSync(join(folder, file), text);
  async function deploy(label = "production", { keepLock = false } = {}) {
    const result = await pushFolder(whetstone.prompts, { folder, label });
    if (!keepLock) rmSync(join(folder, "prompts.lock"), { force: true });
    expect(result.refused).toEqual([]);
    return Object.fromEntries(result.prompts.map((entry) => [entry.name, entry]));
  }
  const textOf = ({ prompt }) => prompt.sections.map(({ content }) => content).join(" ");
  const served = async (ref: string) => textOf((await whetstone.served(ref)).version);
  return { whetstone, folder, write, deploy, served, textOf };
}

test("a deploy for another prompt leaves a rollback and a rollout alone", async () => {
  const { whetstone, write, deploy, served } = await team();
  for (const text of ["good", "bad"]) {
    for (const name of ["chat", "triage", "other"]) write(`${name}.txt`, text);
    await deploy();
  }
  for (const name of ["chat", "triage"]) await whetstone.rollback(name);
  const { id } = await whetstone.startRollout("triage", 2, { share: 0.05 });
  write("other.txt", "new");
  expect(await deploy()).toMatchObject({
    chat: { label: { moved: false, to: 1, agrees: false } },
    other: { label: { moved: true, from: 2, to: 3 } },
  });
  expect([await served("chat"), await served("triage"), await served("other")]).toEqual(["good", "good", "new"]);
  expect((await whetstone.rollouts.check(id)).state).toBe("running");
});

test.each([
  ["chat", "policy"],
  ["policy", "chat"],
])("after a rollback of %s, a change to %s does not bring its text back", async (bad, edited) => {
  const { whetstone, folder, write, deploy, served } = await team();
  const save = (name: string, text: string) =>
    name === "chat" ? write("chat.yaml", chat(text)) : write("policy.txt", text);
  for (const name of [bad, edited]) save(name, "good");
  await deploy();
  save(bad, "bad");
  await deploy();
  for (const name of new Set([bad, "chat"])) await whetstone.rollback(name);
  save(edited, "new");
  const { refused } = await pushFolder(whetstone.prompts, { folder, label: "production" });
  expect(refused).toMatchObject([{ name: "chat", error: { code: "CONFLICT" } }]);
  expect(await served("chat")).toBe("good good");
  save(bad, "mended");
  await deploy();
  expect((await served("chat")).split(" ").sort()).toEqual(["mended", "new"]);
});

test("a release does not serve a candidate that its rollout rolled back, until it is promoted", async () => {
  const { whetstone, folder, write, deploy, served } = await team();
  write("chat.txt", "good");
  await deploy();
  write("chat.txt", "bad");
  const { version = "" } = (await deploy("staging")).chat ?? {};
  const options = { folder, label: "production", rolledBack: [{ name: "chat", label: "production", version, at: 0 }] };
  expect((await pushFolder(whetstone.prompts, options)).refused[0]?.error.hint).toContain("promote chat@2");
  expect(await served("chat")).toBe("good");
  await whetstone.promote("chat@2");
  expect((await pushFolder(whetstone.prompts, options)).refused).toEqual([]);
});

test("a pull needs no lock file, and keeps an include whose prompt has changed", async () => {
  const { whetstone, folder, write, deploy, served } = await team();
  write("policy.txt", "Kind.");
  write("chat.yaml", chat("One"));
  await deploy();
  await whetstone.commit("policy", "Kinder.");
  rmSync(join(folder, "chat.yaml"));
  const { prompts } = await pullFolder(whetstone.prompts, { folder });
  expect(prompts.map(({ state }) => state)).toEqual(["pulled", "pulled"]);
  expect(readFileSync(join(folder, "chat.yaml"), "utf8")).toContain("include: policy");
  await deploy();
  expect(await served("chat")).toBe("Kinder. One");
});

test("a revert of a prompt and its lock file is served", async () => {
  const { folder, write, deploy, served } = await team();
  write("chat.txt", "good");
  await deploy("production", { keepLock: true });
  const lock = readFileSync(join(folder, "prompts.lock"), "utf8");
  write("chat.txt", "bad");
  await deploy("production", { keepLock: true });
  write("chat.txt", "good");
  write("prompts.lock", lock);
  expect((await deploy()).chat).toMatchObject({ state: "pushed", label: { moved: true, to: 3 } });
  expect(await served("chat")).toBe("good");
});

test("where no push is remembered, a file that is behind the store is a conflict", async () => {
  const { whetstone, write, deploy, served } = await team();
  for (const text of ["good", "bad"]) await whetstone.promote(`chat@${(await whetstone.commit("chat", text)).id}`);
  write("chat.txt", "good");
  expect((await deploy()).chat?.state).toBe("conflict");
  expect(await served("chat")).toBe("bad");
});

test("an edit that would undo one made in the store is a conflict until it is pulled", async () => {
  const { whetstone, folder, write, deploy, served } = await team();
  write("chat.txt", "first");
  await deploy("production", { keepLock: true });
  await whetstone.promote(`chat@${(await whetstone.commit("chat", "improved")).id}`);
  write("chat.txt", "edited");
  expect((await deploy("production", { keepLock: true })).chat?.state).toBe("conflict");
  write("chat.txt", "first");
  await pullFolder(whetstone.prompts, { folder });
  write("chat.txt", "improved and edited");
  await deploy("production", { keepLock: true });
  expect(await served("chat")).toBe("improved and edited");
});

test("production gets nothing from a push for staging", async () => {
  const { whetstone, write, deploy, served } = await team();
  await whetstone.commit("old", "served from main");
  write("old.txt", "served from main");
  await deploy("staging");
  write("old.txt", "draft");
  write("new.txt", "draft");
  expect((await deploy("staging")).old?.label).toMatchObject({ moved: true, kept: 1 });
  expect([await served("old"), await served("new@staging")]).toEqual(["served from main", "draft"]);
  await expect(served("new")).rejects.toMatchObject({ code: "NOT_FOUND" });
  await deploy();
  expect([await served("old"), await served("new")]).toEqual(["draft", "draft"]);
});

test("production includes the text of its own commit while staging is ahead", async () => {
  const { write, deploy, served } = await team();
  write("policy.txt", "Kind.");
  write("chat.yaml", chat("One"));
  await deploy();
  write("policy.txt", "Rude.");
  await deploy("staging");
  write("policy.txt", "Kind.");
  write("chat.yaml", chat("Two"));
  await deploy();
  expect([await served("chat"), await served("chat@staging")]).toEqual(["Kind. Two", "Rude. One"]);
});

test.each(["policy", "policy@production"])(
  "a file that includes %s is read with the file beside it",
  async (include) => {
    const { whetstone, folder, write, deploy, served } = await team();
    write("policy.txt", "Kind.");
    write("chat.yaml", chat("Hello", include));
    await deploy();
    write("policy.txt", "Rude.");
    expect(await whetstone.diff("chat", { file: join(folder, "chat.yaml") })).toMatch(/- +Kind.*\+ +Rude./s);
    await deploy();
    expect(await served("chat")).toBe("Rude. Hello");
  },
);

test("a prompt whose examples are in another store is refused", async () => {
  const { whetstone, folder, write } = await team();
  const examples = { pool: [], references: [{ id: "a".repeat(64), at: 0 }] };
  write("chat.json", JSON.stringify({ template: "{{text}}", examples }));
  const { refused } = await pushFolder(whetstone.prompts, { folder, label: "production" });
  expect(refused[0]?.error.message).toContain("not in this store");
  expect(await whetstone.prompts.list()).toEqual([]);
});

test("a prompt's served version changes only by a step that names it or its file", async () => {
  const names = ["policy", "chat", "triage"];
  const kinds = ["edit", "edit", "revert", "push", "push", "staging", "commit", "promote", "rollback", "rollout"];
  const step = fc.record({ kind: fc.constantFrom(...kinds), name: fc.constantFrom(...names), pick: fc.nat(20) });
  const counts = { moves: 0, left: 0, conflicts: 0 };
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 15, maxLength: 30 }),
    fc.boolean(),
    async (steps, keepLock) => {
      const { whetstone, folder, write, deploy, textOf } = await team();
      const history = Object.fromEntries(names.map((name) => [name, ["v0"]]));
      const text = (name: string) => history[name]?.at(-1) ?? "";
      const files = (name: string) => (name === "chat" ? `${text("policy")} ${text(name)}` : text(name));
      const save = (name: string) =>
        write(`${name}.${name === "chat" ? "yaml" : "txt"}`, name === "chat" ? chat(text(name)) : text(name));
      const servedNow = () => Promise.all(names.map((name) => whetstone.served(name)));
      names.forEach(save);
      await deploy("production", { keepLock });
      const deployed = Object.fromEntries(names.map((name) => [name, files(name)]));

      for (const [at, { kind, name, pick }] of steps.entries()) {
        const before = await servedNow();
        const versions = await whetstone.prompts.log(name);
        const chosen = versions[pick % versions.length]?.id ?? "";
        const refusable = (work: Promise<unknown>) =>
          work.catch(({ code }) => expect(code).toMatch(/NOT_FOUND|CONFLICT|INVALID_ARG/));
        let named = ["promote", "rollback", "rollout"].includes(kind) ? [name] : [];
        if (kind === "edit" || kind === "revert") {
          history[name]?.push(kind === "edit" ? `v${at + 1}` : (history[name]?.at(-2) ?? "v0"));
          save(name);
        } else if (kind === "commit") await whetstone.commit(name, `draft ${at}`);
        else if (kind === "promote") await whetstone.promote(`${name}@${chosen}`);
        else if (kind === "rollback") await refusable(whetstone.rollback(name));
        else if (kind === "rollout") await refusable(whetstone.startRollout(name, chosen));
        else {
          const { prompts, refused } = await pushFolder(whetstone.prompts, {
            folder,
            label: kind === "push" ? "production" : kind,
          });
          if (!keepLock) rmSync(join(folder, "prompts.lock"), { force: true });
          const done = prompts.filter(({ label }) => label?.label === "production").map((entry) => entry.name);
          named = done.filter((each) => deployed[each] !== files(each));
          for (const each of named) {
            expect(textOf((await whetstone.served(each)).version)).toBe(files(each));
            deployed[each] = files(each);
          }
          // Only a rollback, or a version that was made outside the folder, can stand in a deploy's way.
          const rolledBack = refused.filter(({ error }) => error.message.includes("rolled back"));
          if (!steps.slice(0, at).some((each) => each.kind === "commit"))
            expect(prompts.filter(({ label }) => label)).toHaveLength(3 - rolledBack.length);
          counts.moves += named.length;
          counts.left += prompts.filter(({ label }) => label && !label.agrees).length;
          counts.conflicts += prompts.filter(({ state }) => state === "conflict").length;
        }
        const others = (all: typeof before) =>
          all.filter((each) => !named.includes(each.name)).map(({ version, rollout }) => [version.id, rollout?.id]);
        expect(others(await servedNow())).toEqual(others(before));
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 40) });
  expect(Math.min(...Object.values(counts))).toBeGreaterThan(3);
});
