import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

const entry = fileURLToPath(new URL("../../apps/cli/bin/whetstone.js", import.meta.url));

/** The built `whetstone worker` on a scripted server, which can tell it from the others by `key`. */
export function spawnWorker({ db, url, key }: { db: string; url: string; key: string }, flags: readonly string[] = []) {
  const env = { WHETSTONE_DB: db, WHETSTONE_MODEL: "openai:scripted", OPENAI_BASE_URL: url, OPENAI_API_KEY: key };
  const child = spawn(process.execPath, [entry, "worker", ...flags], { env, stdio: ["ignore", "ignore", "pipe"] });
  const closed = once(child, "close");
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  const kill = () => child.kill("SIGKILL");
  process.on("exit", kill);
  closed.then(() => process.off("exit", kill));
  return {
    log: () => log,
    /** Resolves to its exit code. */
    async end(signal: "SIGKILL" | "SIGTERM"): Promise<number | null> {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}
