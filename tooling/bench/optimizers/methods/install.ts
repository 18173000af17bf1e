import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { WhetstoneError } from "@x/core";

/** Git ignores this folder, and no package depends on anything in it. */
export const peersFolder = fileURLToPath(new URL("../../../../.tools/peers", import.meta.url));

export const noTelemetry = {
  DO_NOT_TRACK: "1",
  HF_HUB_DISABLE_TELEMETRY: "1",
  LITELLM_LOCAL_MODEL_COST_MAP: "True",
  OTEL_SDK_DISABLED: "true",
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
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
