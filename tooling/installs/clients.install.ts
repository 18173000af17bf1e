import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageNamed, root } from "../packaging/workspace.js";
import { type Stranger, stranger, tarballsFor } from "./stranger.js";

const whetstone = join(root, "apps/cli/bin/whetstone.js");

/** The example has a fallback, so only a server's own prompt and what it stores show that the two talk. */
async function expectToTalk(user: Stranger, readme: string, program: string): Promise<void> {
  await user.run(whetstone, "commit", join(root, "apps/cli/example/triage.yaml"));
  await user.run(whetstone, "promote", "triage");
  const { stdout, stderr } = await user.runExample(readme, program, await user.serve(whetstone));
  expect(stderr).toBe("");
  expect(stdout).toContain("support desk");
  await expect
    .poll(async () => (await user.run(whetstone, "feedback", "list", "triage")).stdout, { timeout: 60_000 })
    .toContain("billing");
}

test("@x/client, from its tarball, runs its README's example against a server", async () => {
  const user = await stranger();
  await user.install(...tarballsFor("@x/client"));
  expect(user.asked).toEqual([]);
  await expectToTalk(user, readFileSync(join(user.folder, "node_modules/@x/client/README.md"), "utf8"), "node");
});

test("the Python client, from its wheel, runs its README's example against a server", async () => {
  const user = await stranger();
  const python = join(user.folder, "venv/bin/python");
  await user.run(join(root, "tooling/scripts/install-python.sh"));
  await user.run(join(root, ".tools/python-checks/bin/python"), "-m", "venv", "venv");
  await user.run(python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", "wheels", join(root, "apps/python"));
  const wheel = `whetstone_client-${packageNamed("@x/cli").version}-py3-none-any.whl`;
  expect(readdirSync(join(user.folder, "wheels"))).toEqual([wheel]);
  await user.run(python, "-m", "pip", "install", join("wheels", wheel));

  async function readInstalled(file: string): Promise<string> {
    const code =
      "import sys, importlib.metadata as m; print(m.distribution('whetstone-client').read_text(sys.argv[1]))";
    return (await user.run(python, "-c", code, file)).stdout;
  }
  expect(await readInstalled("RECORD")).toContain("whetstone_client/py.typed");
  expect(await readInstalled("licenses/LICENSE")).toContain(readFileSync(join(root, "LICENSE"), "utf8"));
  const readme = await readInstalled("METADATA");
  expect(readme).not.toMatch(/\]\((?!https:)/);
  await expectToTalk(user, readme, python);
});
