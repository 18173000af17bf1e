import { spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";

const marker = "WHETSTONE_BENCH_ISOLATED";

function refuse(reason: string): never {
  console.error(`Peers run only in a network namespace that has nothing but loopback, and ${reason}.`);
  console.error("It takes Linux with unshare and ip, and either root or unprivileged user namespaces.");
  process.exit(2);
}

function unshare(...command: string[]) {
  const flags = process.getuid?.() === 0 ? "-n" : "-rn";
  const env = { ...process.env, [marker]: "1" };
  const withLoopback = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';
  return spawnSync("unshare", [flags, "sh", "-c", withLoopback, "sh", ...command], { env, stdio: "inherit" });
}

/**
 * Returns only where there is no network but loopback, since a peer may call its vendor whatever it is told.
 * Elsewhere it runs `install`, then this script anew in such a namespace, and ends as that does.
 */
export function isolate(install: () => void): void {
  if (process.env[marker]) {
    const outward = Object.values(networkInterfaces()).some((addresses) => addresses?.some((each) => !each.internal));
    if (outward) refuse("this one has another interface");
    return;
  }
  if (unshare("true").status !== 0) refuse("none can be made here");
  install();
  process.exit(unshare(process.execPath, ...process.execArgv, ...process.argv.slice(1)).status ?? 1);
}
