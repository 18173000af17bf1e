import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { libraries, manifestOf, packages, root, withImports } from "../packaging/workspace.js";
import { tempFolder } from "../testing/files.js";
import { brokenLinks, complaint, stranger, tarballsFor } from "./stranger.js";

const names = (list: readonly { name: string }[]) => list.map(({ name }) => name).sort();
const tool = (name: string) => join(root, "node_modules", ".bin", name);

/** The packages that the built code and types import. */
function importsOf(folder: string): string[] {
  const files = readdirSync(join(folder, "dist")).filter((file) => /\.(c?js|d\.c?ts)$/.test(file));
  return files
    .flatMap((file) => ts.preProcessFile(readFileSync(join(folder, "dist", file), "utf8"), true, true).importedFiles)
    .flatMap(({ fileName }) => (isBuiltin(fileName) ? [] : (/^(@[^/]+\/)?[^./][^/]*/.exec(fileName)?.[0] ?? [])));
}

// The client's example needs a server, which clients.install.ts gives it.
test.each(names(libraries).filter((name) => name !== "@x/client"))(
  "%s installs from tarballs alone and runs its README's first example",
  async (name) => {
    const user = await stranger();
    await user.install(...tarballsFor(name));
    expect(user.asked).toEqual([]);
    const installed = user.installed();
    expect(installed.filter((each) => each.startsWith("@x/")).sort()).toEqual(names(withImports(name)));
    expect(installed).not.toContain("onnxruntime-node");

    const readme = readFileSync(join(user.folder, "node_modules", name, "README.md"), "utf8");
    expect((await user.runExample(readme, "node")).stdout.trim()).not.toBe("");
  },
);

test.each(names(packages))("the tarball of %s is whole, and passes publint and are-the-types-wrong", async (name) => {
  const { run } = await stranger();
  const [tarball = ""] = tarballsFor(name);
  const folder = tempFolder();
  await run("tar", "-xzf", tarball, "-C", folder, "--strip-components=1");
  expect(readdirSync(folder)).toEqual(expect.arrayContaining(["LICENSE", "README.md"]));
  expect(brokenLinks(folder)).toEqual([]);
  // An example reaches only some imports, and npm may have put an undeclared one within reach by chance.
  const { dependencies, peerDependencies, peerDependenciesMeta } = manifestOf(folder);
  expect(
    importsOf(folder).filter((each) => !(each in { ...dependencies, ...peerDependencies, ...peerDependenciesMeta })),
  ).toEqual([]);

  await run(tool("publint"), "--strict", tarball).catch(complaint);
  await run(tool("attw"), "--no-definitely-typed", tarball).catch(complaint);
});

test("@x/rag brings no database driver, provider SDK or model runtime", async () => {
  const user = await stranger();
  await user.install(...tarballsFor("@x/rag"));
  expect(user.installed().sort()).toEqual(["@noble/hashes", "@x/core", "@x/rag", "zod"]);
});

test("a forgotten tarball is not made up for from a registry", async () => {
  const user = await stranger();
  // It would fail if npm needed an answer from the empty registry.
  await user.install(...tarballsFor("@x/rag").slice(0, 1));
  expect(user.installed()).toEqual(["@x/rag"]);
});

test("these checks see a request for the scope", async () => {
  const user = await stranger();
  await expect(user.run("npm", "view", "@x/core")).rejects.toThrow("404");
  expect(user.asked).toEqual(["/@x/core"]);
});
