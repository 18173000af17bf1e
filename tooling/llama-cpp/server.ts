import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { TestProject } from "vitest/node";
import { freePort } from "../testing/postgres.js";

declare module "vitest" {
  interface ProvidedContext {
    llama: { baseUrl: string; contextTokens: number };
  }
}

const contextTokens = 512;
const secondsToLoad = 300;

/** Starts one server for all the checks, and returns the function that stops it. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const { program, model } = findFiles();
  const port = await freePort();
  const flags = { model, host: "127.0.0.1", port, "ctx-size": contextTokens, parallel: 1, threads: 1 };
  const args = Object.entries(flags).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const server = spawn(program, [...args, "--jinja"], { stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  server.stderr.setEncoding("utf8").on("data", (text) => (log = (log + text).slice(-2000)));
  const closed = once(server, "close");
  async function stop() {
    server.kill();
    await closed;
  }

  const origin = `http://127.0.0.1:${port}`;
  for (let second = 0; second < secondsToLoad && server.exitCode === null && !server.signalCode; second++) {
    await sleep(1000);
    const health = await fetch(`${origin}/health`).catch(() => undefined);
    if (!health?.ok) continue;
    project.provide("llama", { baseUrl: `${origin}/v1`, contextTokens });
    return stop;
  }
  await stop();
  throw new Error(`${program} did not start with ${model}. Its log ends:\n${log}`);
}

function findFiles(): { program: string; model: string } {
  const program = process.env.WHETSTONE_LLAMA_SERVER || "llama-server";
  const model = process.env.WHETSTONE_GGUF ?? "";
  const missing: string[] = [];
  if (spawnSync(program, ["--version"]).status !== 0) {
    missing.push(
      `"${program}" cannot be run. Install llama.cpp, and put llama-server on PATH or its path in WHETSTONE_LLAMA_SERVER.`,
    );
  }
  if (!model || !statSync(model, { throwIfNoEntry: false })?.isFile()) {
    const problem = model ? `${resolve(model)} is not a file.` : "No model is named.";
    missing.push(`${problem} Set WHETSTONE_GGUF to a GGUF file of a small chat model, such as SmolLM2-135M-Instruct.`);
  }
  if (missing.length > 0) throw new Error(missing.join("\n"));
  return { program, model };
}
