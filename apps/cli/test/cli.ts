import { type ChildProcess, execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { startChatServer } from "../../../tooling/testing/chat-server.js";
import { tempFolder } from "../../../tooling/testing/files.js";

const entry = fileURLToPath(new URL("../bin/whetstone.js", import.meta.url));

export interface Finished {
  code: number | string;
  stdout: string;
  stderr: string;
}

/** A folder holding `files`, in which to run the built command against a scripted server. */
export async function project(
  files: Record<string, string | Uint8Array>,
  answer: Parameters<typeof startChatServer>[0] = () => "",
) {
  const folder = tempFolder(files);
  const server = await startChatServer(answer);
  onTestFinished(() => server.close());
  const env = {
    PATH: process.env.PATH,
    WHETSTONE_MODEL: "openai:scripted",
    OPENAI_BASE_URL: server.url,
    OPENAI_API_KEY: "sk-test-secret-key",
  };

  function start(...args: string[]): { child: ChildProcess; finished: Promise<Finished> } {
    let finish: (result: Finished) => void;
    const finished = new Promise<Finished>((resolve) => {
      finish = resolve;
    });
    const child = execFile(
      process.execPath,
      [entry, ...args],
      { cwd: folder, env, maxBuffer: 2 ** 28 },
      (error, stdout, stderr) => finish({ code: error?.signal ?? error?.code ?? 0, stdout, stderr }),
    );
    return { child, finished };
  }
  const run = (...args: string[]) => start(...args).finished;
  async function json(...args: string[]) {
    const { code, stdout, stderr } = await run(...args, "--json");
    if (code !== 0) throw new Error(`Exit ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }
  return { folder, server, start, run, json };
}

export function csvOf(rows: readonly Record<string, string>[]): string {
  return `${[Object.keys(rows[0] ?? {}), ...rows.map((row) => Object.values(row))].map((cells) => cells.join(",")).join("\n")}\n`;
}
