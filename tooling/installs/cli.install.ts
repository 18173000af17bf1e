import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { tinyFiles } from "../../packages/models/src/local/test/tiny-llama.js";
import { manifestOf, packageNamed, packages, root, suite } from "../packaging/workspace.js";
import { startChatServer } from "../testing/chat-server.js";
import { tempFolder } from "../testing/files.js";
import { brokenLinks, newestNode, type Stranger, stranger, suiteTarball, tarballsFor } from "./stranger.js";

const cli = packageNamed("@x/cli");
const commandOf = (user: Stranger) => join(user.folder, "node_modules", ".bin", "whetstone");

/** The suite's library reads prompt files with it. The command has it in its bundle. */
const jinja = ["@huggingface/jinja"];

/** @param ofTheRuntime All that may be installed of the runtime for local models. */
async function expectToWork(user: Stranger, ofTheRuntime: readonly string[] = []): Promise<void> {
  expect(user.asked).toEqual([]);
  expect(user.installed().filter((name) => /^@x\/(?!cli)|onnx|huggingface/.test(name))).toEqual(ofTheRuntime);
  const whetstone = async (...args: string[]) => (await user.run(commandOf(user), ...args)).stdout;
  expect(await whetstone("--version")).toBe(`${cli.version}\n`);
  await whetstone("init");

  // A scripted model that knows the example's answers, but gives them only once the prompt has been changed.
  const rows = readFileSync(join(user.folder, "tickets.csv"), "utf8").trim().split("\n");
  const model = await startChatServer(({ messages }) => {
    const asked = /Message: (.*)\s*$/.exec(messages.at(-1)?.content ?? "")?.[1] ?? "";
    const answer = /\w+$/.exec(rows.find((row) => row.includes(asked)) ?? "")?.[0];
    return messages.length > 1 && answer ? answer : "Happy to help!";
  });
  onTestFinished(model.close);
  const flags = ["--model", "openai:scripted", "--base-url", model.url];
  const improve = ["improve", "triage.yaml", "--data", "tickets.csv", "--promote", "--report", "x.html", "--json"];
  const { verdict, version, calls } = JSON.parse(await whetstone(...improve, ...flags));
  expect({ verdict, calls }).toEqual({ verdict: "better", calls: model.requests.length });
  const report = readFileSync(join(user.folder, "x.html"), "utf8");
  expect(report).toContain(version);
  expect(report).toContain('<script type="module">');

  const url = await user.serve(commandOf(user), ...flags);
  const get = async (path: string) => (await fetch(new URL(path, url))).text();
  expect(JSON.parse(await get("/v1/prompts/triage/served")).version.id).toBe(version);
  const script = /src="([^"]+\.js)"/.exec(await get("/"))?.[1] ?? "no script";
  expect(await get(script)).toBe(readFileSync(join(root, "apps/dashboard/dist/web", script), "utf8"));
}

/** The library, as an ES module and as CommonJS, on the store that the command has left. */
async function expectLibraryToWork(user: Stranger): Promise<void> {
  const use = `createWhetstone().then(async (whetstone) => {
    console.log((await whetstone.prompts.get("triage@production")).number, typeof createDetector);
    await whetstone.close();
  });`;
  for (const [type, start] of Object.entries({
    module: 'import { createWhetstone } from "whetstone"; import { createDetector } from "whetstone/injection";',
    commonjs: 'const { createWhetstone } = require("whetstone"), { createDetector } = require("whetstone/injection");',
  })) {
    const printed = await user.run("node", `--input-type=${type}`, "--eval", start + use);
    expect(printed).toMatchObject({ stdout: "2 function\n", stderr: "" });
  }
}

/** A repository of its own, so that what is tried is the work tree, committed or not. */
async function gitUrl(user: Stranger): Promise<string> {
  const repository = tempFolder();
  const git = (...args: string[]) => user.run("git", "--git-dir", repository, "--work-tree", root, ...args);
  await user.run("git", "init", "--bare", repository);
  await git("add", "--all");
  await git("-c", "user.name=test", "-c", "user.email=", "commit", "--no-gpg-sign", "--no-verify", "--message=Try");
  return `git+${pathToFileURL(repository)}`;
}

describe.each([
  // One build from nothing is enough, so this one takes what the workspace has built.
  { name: "this Node", more: { TURBO_CACHE_DIR: join(root, ".turbo", "cache") } },
  // With a compiler that always fails, an install shows that it needs none.
  { name: "Node 24 with npm 12", node: newestNode, more: { CC: "false", CXX: "false" } },
])("on $name, what is installed improves a prompt, writes a report and serves", (machine) => {
  test("the command's tarball", async () => {
    const user = await stranger(machine);
    await user.install(...tarballsFor("@x/cli"));
    await expectToWork(user);
  });

  test("the suite's tarball", async () => {
    const user = await stranger(machine);
    await user.install(suiteTarball());
    await expectToWork(user, jinja);
    await expectLibraryToWork(user);
  });

  test("a git URL", async () => {
    const user = await stranger(machine);
    await user.install("--allow-git=root", await gitUrl(user));
    const installed = join(user.folder, "node_modules", "whetstone");
    expect(readdirSync(installed)).toEqual(expect.arrayContaining(["LICENSE", "README.md"]));
    expect(brokenLinks(installed).filter((link) => link.startsWith("README.md"))).toEqual([]);
    expect(manifestOf(installed)).toMatchObject({ version: cli.version });
    expect(manifestOf(installed).dependencies).toEqual(suite.dependencies);
    await expectToWork(user, jinja);
    await expectLibraryToWork(user);
  });
});

test.runIf(Number(process.versions.napi) < 10)("a SQLite driver that does not fit Node 20 is named", async () => {
  const user = await stranger();
  const failure = () => user.run(commandOf(user), "commit", join(root, "apps/cli/example/triage.yaml")).catch((e) => e);
  await user.install("--ignore-scripts", ...tarballsFor("@x/cli"));
  expect((await failure()).stderr).toContain("npm rebuild better-sqlite3");
  await user.run("npm", "install", "better-sqlite3@13");
  expect((await failure()).stderr).toContain("npm install better-sqlite3@12");
});

test("a local model without its runtime names a command, after which it runs", async () => {
  const user = await stranger();
  await user.install(...tarballsFor("@x/cli"));
  // A tiny model with random weights.
  const folder = tempFolder({ ...tinyFiles(), "prompt.txt": "{{text}}", "rows.csv": "text,expected\na,b\nc,d\n" });
  const args = ["eval", join(folder, "prompt.txt"), "--data", join(folder, "rows.csv"), "--model", `local:${folder}`];
  const evaluate = () => user.run(commandOf(user), ...args, "--json");

  const refused = await evaluate().catch((error) => error);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("[RUNTIME_MISSING]") });
  const advice = /"npm (install [^"]+)"/.exec(refused.stderr)?.[1] ?? "no command";
  await user.run("npm", ...advice.split(" "));
  expect(JSON.parse((await evaluate()).stdout)).toMatchObject({ rows: 2, errors: 0 });
});

test("the command asks for the same versions as the packages in its bundle", () => {
  const declared = ["@x/store", "@x/tasks"].map((name) => packageNamed(name).dependencies);
  expect(Object.assign({}, ...declared)).toMatchObject(cli.dependencies ?? {});
  // Prompt files need Jinja too, so the bundle has it. No AI SDK model can be handed to a command.
  const { "@huggingface/jinja": _, ai: __, ...peers } = packageNamed("@x/models").peerDependencies ?? {};
  expect(cli.peerDependencies).toEqual(peers);
});

test("the suite asks for all that its packages do, in the same versions", () => {
  const foreign = (field: "dependencies" | "peerDependencies") =>
    packages.flatMap((each) => Object.entries(each[field] ?? {})).filter(([name]) => !name.startsWith("@x/"));
  const distinct = (entries: string[][]) => [...new Set(entries.map(String))].sort();
  const { dependencies = {}, peerDependencies = {} } = suite;
  expect(distinct(Object.entries(dependencies))).toEqual(distinct(foreign("dependencies")));
  const peers = foreign("peerDependencies").filter(([name]) => !(name in dependencies));
  expect(distinct(Object.entries(peerDependencies))).toEqual(distinct(peers));
});
