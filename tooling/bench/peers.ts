import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { WhetstoneError } from "@x/core";

/** Git ignores this folder, and no package depends on anything in it. */
export const peersFolder = fileURLToPath(new URL("../../.tools/peers", import.meta.url));

export const noTelemetry = {
  DO_NOT_TRACK: "1",
  HF_HUB_DISABLE_TELEMETRY: "1",
  LANGCHAIN_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
  LANGSMITH_TRACING: "false",
  LANGSMITH_TRACING_V2: "false",
  LITELLM_LOCAL_MODEL_COST_MAP: "True",
  OTEL_SDK_DISABLED: "true",
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
  PROMPTFOO_DISABLE_REMOTE_GENERATION: "1",
  PROMPTFOO_DISABLE_SHARING: "1",
  PROMPTFOO_DISABLE_TELEMETRY: "1",
  PROMPTFOO_DISABLE_UPDATE: "1",
};

/** Runs `commands` unless they last succeeded for the same `pins`. */
export function installOnce(name: string, pins: string, commands: readonly (readonly [string, ...string[]])[]): void {
  const stamp = join(peersFolder, `${name}.installed`);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === pins) return;
  console.error(`Installing ${name} into ${peersFolder}`);
  mkdirSync(peersFolder, { recursive: true });
  for (const [command, ...args] of commands) {
    const { status, error } = spawnSync(command, args, { stdio: [0, 2, 2], env: { ...process.env, ...noTelemetry } });
    if (status === 0) continue;
    const reason = error?.message ?? `${command} ended with status ${status}`;
    throw new WhetstoneError("RUNTIME_MISSING", `${name} could not be installed: ${reason}.`, {
      hint: "The peers need npm, Python 3.11 or later, and their package registries.",
    });
  }
  writeFileSync(stamp, pins);
}

/** Installs npm packages at these exact versions into a folder of their own, and returns a `require` for them. */
export function npmPeers(name: string, ...pins: string[]): NodeJS.Require {
  const folder = join(peersFolder, name);
  installOnce(name, pins.join(" "), [
    ["npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", ...pins],
  ]);
  // They run in this process.
  Object.assign(process.env, noTelemetry);
  return createRequire(join(folder, "package.json"));
}
