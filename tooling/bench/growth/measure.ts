// Measures one case on three inputs: a tiny one that loads the code, the usual one, and ten times that.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { cases } from "./cases.js";

export interface Measured {
  /** CPU time. */
  readonly ms: number;
  /** The peak of resident memory, above that of the idle process. */
  readonly MiB: number;
}

const [name, tiny = "", usual = "", large = ""] = process.argv.slice(2);
const run = await cases.find((each) => each.name === name)?.load();
if (!run) throw new Error(`There is no case "${name}".`);

// Only Linux can forget a peak. Elsewhere that of loading the code stays in it.
const isLinux = existsSync("/proc/self/clear_refs");
const peakBytes = () =>
  1024 *
  (isLinux
    ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1])
    : process.resourceUsage().maxRSS);

await run(tiny);
globalThis.gc?.();
const idle = process.memoryUsage.rss();

async function measure(work: () => unknown): Promise<Measured> {
  if (isLinux) writeFileSync("/proc/self/clear_refs", "5");
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return { ms: (user + system) / 1000, MiB: Math.max(0, peakBytes() - idle) / 2 ** 20 };
}

/** The mean of as many runs as it takes to spend `ms`. The fastest would be one that met no garbage collection. */
async function meanTime(work: () => unknown, ms: number): Promise<number> {
  let [runs, spent] = [0, 0];
  for (; spent < ms; runs++) spent += (await measure(work)).ms;
  return spent / runs;
}

// Memory is taken in rising order, since a process keeps what it once had. Time is taken warm, the usual size last.
const small = await measure(() => run(usual));
const big = await measure(() => run(large));
for (let warmed = big.ms; warmed < 250; ) warmed += (await measure(() => run(large))).ms;
const bigMs = await meanTime(() => run(large), 200);
const smallMs = await meanTime(() => run(usual), 100);
console.log(
  JSON.stringify([
    { ...small, ms: smallMs },
    { ...big, ms: bigMs },
  ]),
);
