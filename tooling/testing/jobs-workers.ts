import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { postgresJobs } from "../../packages/store/src/jobs/postgres-jobs.js";
import { parseAddress } from "../../packages/store/src/postgres/address.js";
import { pathOf } from "./store-writers.js";

/** The shared queue with short waits. */
export function quickJobs(url: string, leaseSeconds = 60) {
  return postgresJobs(parseAddress(url), { leaseSeconds, heartbeatMs: 100, retrySeconds: 0 });
}

/** Starts jobs-worker.ts. Its first line says which job it took. */
export function startJobWorker(url: string, pace: "quick" | "default") {
  const child = spawn(process.execPath, ["--import", "tsx", pathOf("jobs-worker.ts"), url, pace], {
    cwd: pathOf("../.."),
    env: { ...process.env, TSX_TSCONFIG_PATH: pathOf("../tsconfig.json") },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const firstLine = once(createInterface({ input: child.stdout }), "line").then(([line]) => String(line));
  return { firstLine, kill: () => void child.kill("SIGKILL") };
}
