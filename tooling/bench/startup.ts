import { match } from "node:assert";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { whetstoneBin } from "./installed.js";
import { median, type Row } from "./rows.js";

const rounds = 31;
const example = join(whetstoneBin, "../../example/triage.yaml");

/** Whole processes by the clock. They take turns, so that a busy moment slows all alike. */
export function startupRows(): Row[] {
  const timed = (prints: RegExp, ...args: string[]) => ({ prints, args, times: [] as number[] });
  const bare = timed(/^$/, "-e", "0");
  const version = timed(/^\d+\.\d+\.\d+/, whetstoneBin, "--version");
  const render = timed(/Message: my parcel/, whetstoneBin, "render", example, "--var", "text=my parcel");
  for (let round = 0; round < rounds; round++) {
    for (const { prints, args, times } of [bare, version, render]) {
      const started = performance.now();
      // No variables, since some, such as NODE_EXTRA_CA_CERTS, slow Node's own start and would flatter the ratio.
      const printed = execFileSync(process.execPath, args, { env: {}, encoding: "utf8" });
      times.push(performance.now() - started);
      match(printed, prints);
    }
  }
  const row = (command: string, { times }: typeof bare, atMost: number): Row => ({
    work: `\`whetstone ${command}\`, \`node -e 0\``,
    ours: `${median(times).toFixed(0)} ms`,
    peer: `${median(bare.times).toFixed(0)} ms`,
    ratio: median(times) / median(bare.times),
    target: { atMost },
  });
  return [row("--version", version, 2), row("render", render, 5)];
}
