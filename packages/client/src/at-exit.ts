import type { Connection } from "./http.js";

interface Host {
  process?: {
    readonly execPath: string;
    readonly env: Record<string, string | undefined>;
    getBuiltinModule?(name: "node:child_process"): {
      spawnSync(file: string, args: string[], options: object): { status: number | null };
    };
  };
}

/** Gets the key on its input, where no other process can read it. */
const program = `
const { url, headers, bodies } = JSON.parse(require("fs").readFileSync(0, "utf8"));
(async () => {
  let failed = 0;
  for (const body of bodies) if (!(await fetch(url, { method: "POST", headers, body, redirect: "manual" })).ok) failed = 1;
  process.exit(failed);
})();`;

/**
 * Posts records before it returns, and says whether the server took them. A process that is ending cannot wait for a
 * socket, but it can wait for a child process that does. A `fetch` of the host's own cannot go along, so then nothing is sent.
 */
export function postAtExit({ url, key, fetch }: Connection, bodies: readonly string[], waitMs: number): boolean {
  const { process } = globalThis as Host;
  if (fetch || !process?.getBuiltinModule) return false;
  const headers = { "content-type": "application/json", ...(key?.trim() && { authorization: `Bearer ${key.trim()}` }) };
  try {
    const { status } = process.getBuiltinModule("node:child_process").spawnSync(process.execPath, ["--eval", program], {
      input: JSON.stringify({ url: `${url.replace(/\/+$/, "")}/v1/records`, headers, bodies }),
      env: { ...process.env, NODE_OPTIONS: "" },
      stdio: ["pipe", "ignore", "ignore"],
      timeout: waitMs,
      killSignal: "SIGKILL",
    });
    return status === 0;
  } catch {
    return false; // The runtime allows no child process.
  }
}
