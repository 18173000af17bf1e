import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../../../../tooling/testing/files.js";
import { createRegistry, folderStatus, loadPrompts, pullFolder, pushFolder, type SyncResult } from "../index.js";

const states = ({ prompts, refused }: SyncResult) =>
  Object.fromEntries([
    ...prompts.map(({ name, state }) => [name, state]),
    ...refused.map(({ name, error }) => [name, error.message]),
  ]);

async function pushed(files: Record<string, string>) {
  const [folder, registry] = [tempFolder(files), createRegistry()];
  expect((await pushFolder(registry, { folder })).refused).toEqual([]);
  const read = (file: string) => readFileSync(join(folder, file), "utf8");
  const write = (file: string, text: string) => writeFileSync(join(folder, file), text);
  const run = async (sync: typeof pushFolder, names?: string[]) => states(await sync(registry, { folder, names }));
  return { folder, registry, read, write, run };
}

test("a folder is loaded with its details, and each refusal is listed", async () => {
  const { prompts, refused, ignored } = await loadPrompts(
    tempFolder({
      "team/a.md": "---\ndescription: D\ntags: [t]\nauthor: Support\n---\n{{x}}",
      "many.yaml": "prompts:\n  b: Hi {{x}}\n  bad:\n    tmplate: x\n  twin: A",
      "list.json": '{"prompts": [{"name": "c", "template": "C"}, {"template": "nameless"}]}',
      "twin.txt": "B",
      "README.md": "About",
    }),
  );
  expect(prompts.map(({ name }) => name)).toEqual(["c", "b", "team/a"]);
  expect(prompts[2]).toMatchObject({ description: "D", tags: ["t"], metadata: { author: "Support" } });
  expect(refused.map(({ name }) => name)).toEqual([undefined, "bad", "twin", "twin"]);
  expect(refused[1]?.error.place?.line).toBe(4);
  expect(ignored).toEqual([expect.stringContaining("README.md")]);
});

test("neither an edit nor a newer version is overwritten", async () => {
  const { folder, registry, read, write, run } = await pushed({
    "a.txt": "A",
    "b.txt": "B",
    "c.txt": "C",
    "d.txt": "D",
    "e.txt": "E",
  });
  for (const name of ["a", "c"]) write(`${name}.txt`, "edited");
  write("e.txt", "---\nunclosed: true");
  for (const name of ["b", "c", "e"]) await registry.commit(name, "newer");
  rmSync(join(folder, "d.txt"));
  const stuck = { c: "conflict", d: "file-deleted", e: expect.stringContaining("never closed") };
  expect(await run(folderStatus)).toEqual({ a: "local-newer", b: "stored-newer", ...stuck });
  expect(await run(pullFolder)).toEqual({ a: "local-newer", b: "pulled", ...stuck });
  expect(await run(pushFolder)).toEqual({ a: "pushed", b: "same", ...stuck });
  expect([read("b.txt"), read("c.txt"), (await registry.get("c")).number]).toEqual(["newer\n", "edited", 2]);
  expect(await run(pullFolder, ["d"])).toMatchObject({ d: "pulled" });
});

test.each([
  ["a.yaml", "# top\ntemplate: old {{x}} # side\n"],
  ["a.md", "---\r\n# top\r\nauthor: Support\r\n---\r\n\r\nold {{x}}\r\n"],
  ["a.prompt", "# top\n---\nmodel: any\n---\nold {{x}}\n"],
  ["a.prompt", "---\nvariant: short # note\ntool.key: 1\n---\nold {{x}}\n"],
  ["a.json", '{\n    "template": "old {{x}}"\n}\n'],
  ["all.yaml", "prompts:\n  # first\n  a:\n    template: old {{x}}\n  b: B # second\n"],
])("pulling into %s changes only the text", async (file, text) => {
  const { registry, read, run } = await pushed({ [file]: text, "z.yaml": "template:   'Z'   #odd" });
  await registry.commit("a", "new {{x}}");
  expect(await run(pullFolder)).toMatchObject({ a: "pulled" });
  expect([read(file), read("z.yaml")]).toEqual([text.replace("old", "new"), "template:   'Z'   #odd"]);
});

test("a version that a .prompt file cannot hold moves to YAML, and the file's text is kept", async () => {
  const text = "# Licence\n---\nmodel: any # why\n---\n{{#if x}}{{> p}}{{/if}}";
  const { folder, registry, read, run } = await pushed({
    "a.prompt": text,
    "a.prompt.bak": "Older",
    "_p.prompt": "{{x}}",
  });
  await registry.commit("a", { ...(await registry.get("a")).prompt, examples: [{ input: { x: 1 }, output: "y" }] });
  expect((await pullFolder(registry, { folder })).prompts).toMatchObject([{ replaced: join(folder, "a.prompt") }]);
  expect([read("a.prompt.bak"), read("a.prompt.2.bak")]).toEqual(["Older", text]);
  expect(await run(folderStatus)).toEqual({ a: "same" });
});

test("a fresh clone fills an empty store, and a colleague's store catches up", async () => {
  const host = "sections:\n  - include: z\n  - role: user\n    content: old {{x}}\n";
  const { folder, registry, read, write, run } = await pushed({ "a.yaml": host, "z.txt": "Policy" });
  const [behind, diverged] = [createRegistry(), createRegistry()];
  for (const other of [behind, diverged]) await pushFolder(other, { folder });
  await diverged.commit("z", "Own policy");
  write("z.txt", "Policy 2");
  expect(await run(pushFolder)).toEqual({ a: "pushed", z: "pushed" });

  const clone = tempFolder();
  cpSync(folder, clone, { recursive: true });
  for (const other of [createRegistry(), behind]) {
    expect(states(await pushFolder(other, { folder: clone }))).toEqual({ a: "pushed", z: "pushed" });
    expect(readFileSync(join(clone, "prompts.lock"), "utf8")).toBe(read("prompts.lock"));
  }
  expect(states(await pullFolder(diverged, { folder: clone })).z).toBe("conflict");

  await registry.commit("a", { sections: [{ include: "z" }, { role: "user", content: "new {{x}}" }] });
  await registry.commit("z", "Policy");
  expect(await run(folderStatus)).toEqual({ a: "stored-newer", z: "stored-newer" });
  await registry.commit("z", "Policy 2");
  await run(pullFolder);
  expect(read("a.yaml")).toBe(host.replace("old", "new"));
});

test("any name gets a file of its own inside the folder", async () => {
  const names = [
    "../../up",
    "/root",
    "a\\..\\b",
    "Team/x",
    "team/X",
    "team/x",
    ".git/config",
    "con",
    "工单/分类",
    "界".repeat(255),
    "__proto__",
    "a//b",
    "node_modules/x",
  ];
  const [outer, registry] = [tempFolder(), createRegistry()];
  for (const name of names) await registry.commit(name, `For ${name}`, { description: "D", tags: ["t"] });
  const folder = join(outer, "in", "prompts");
  const { prompts } = await pullFolder(registry, { folder });
  expect(new Set(prompts.map(({ file }) => file?.toLowerCase())).size).toBe(names.length);
  expect([readdirSync(outer), readdirSync(join(outer, "in"))]).toEqual([["in"], ["prompts"]]);
  expect(states(await folderStatus(registry, { folder }))).toEqual(
    Object.fromEntries(names.map((name) => [name, "same"])),
  );
});

test("nothing is written through a link, or beside a lock file of a later format", async () => {
  const { folder, registry, write, run } = await pushed({ "a.txt": "A" });
  const outside = tempFolder();
  symlinkSync(outside, join(folder, "team"));
  await registry.commit("team/b", "B");
  expect((await run(pullFolder))["team/b"]).toContain("is a link");
  expect(readdirSync(outside)).toEqual([]);
  write("prompts.lock", '{"format": 2}');
  await expect(run(pullFolder)).rejects.toMatchObject({ code: "STORE_TOO_NEW" });
});
