import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import type { TestContext } from "vitest";
import { startChatServer } from "../chat-server.js";
import { freePort } from "../postgres.js";
import { scriptedAnswers } from "./model.js";
import { type Block, readmes, root } from "./pages.js";
import { type Given, programOf } from "./programs.js";

const installed = {
  ...Object.fromEntries(readmes.map(dirname).map((folder) => [folder.replace(/.*\//, "@x/"), folder])),
  whetstone: ".",
  "@ai-sdk/openai-compatible": "packages/models/node_modules/@ai-sdk/openai-compatible",
  ai: "packages/models/node_modules/ai",
  tsx: "node_modules/tsx",
  vitest: "node_modules/vitest",
  zod: "packages/core/node_modules/zod",
};

/**
 * Someone who tries a page's blocks, in an empty folder that has the built packages. Every provider's address leads
 * to a scripted model on loopback, and the port 4747 becomes a free one. All of it ends with the test.
 */
export async function startReader({ onTestFinished }: TestContext) {
  const home = mkdtempSync(join(tmpdir(), "whetstone-docs-"));
  const folder = join(home, "project");
  const model = await startChatServer(await scriptedAnswers());
  const port = String(await freePort());
  const serverFile = join(home, "server.pid");
  onTestFinished(async () => {
    if (existsSync(serverFile)) end(Number(readFileSync(serverFile, "utf8")));
    await model.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });

  mkdirSync(folder);
  for (const [name, target] of Object.entries(installed)) {
    mkdirSync(dirname(join(home, "node_modules", name)), { recursive: true });
    symlinkSync(join(root, target), join(home, "node_modules", name));
  }
  const envFile = join(home, "env.json");
  const firstEnv = {
    PATH: [join(root, "tooling/testing/docs/bin"), dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: home,
    PAGE_PORT: port,
    PYTHONPATH: join(root, "apps/python/src"),
    WHETSTONE_MODEL: "openai:scripted",
    OPENAI_BASE_URL: model.url,
    ANTHROPIC_BASE_URL: model.url,
    HF_ENDPOINT: model.url,
    npm_config_offline: "true",
    PIP_NO_INDEX: "1",
  };

  function save(name: string, text: string): void {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }

  /** Returns what the block printed, or nothing where it is no program. `where` names it if it fails. */
  async function run(block: Block, where: string, given: Given = {}): Promise<string> {
    const program = programOf(block, given);
    if (!program) return "";
    const file = join(home, `example.${program.extension}`);
    writeFileSync(file, program.source.replaceAll(":4747", `:${port}`));
    const env = existsSync(envFile) ? JSON.parse(readFileSync(envFile, "utf8")) : firstEnv;
    const [command, ...args] = program.command;
    const child = spawn(command, [...args, file], {
      cwd: folder,
      env,
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
    });
    let printed = "";
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding("utf8").on("data", (text) => (printed += text));
    const endless = setTimeout(() => child.pid && end(-child.pid), 180_000);
    const [code] = await once(child, "close").finally(() => clearTimeout(endless));
    if (code !== 0) throw new Error(`${where} ${code === null ? "did not end" : "failed"}:\n${printed.slice(-3000)}`);
    return printed;
  }
  return { save, run };
}

/** A negative id is that of a process with its children. */
function end(id: number): void {
  try {
    process.kill(id, "SIGKILL");
  } catch {
    // It had ended by itself.
  }
}
