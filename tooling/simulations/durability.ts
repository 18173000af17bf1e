// Whether a store loses writes to racing or killed processes. Usage: durability.ts [commits each] [kills] [seed]
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { seededRandom } from "@x/core";
import { build } from "tsup";
import { audit, pathOf, startWriter, type Write } from "../testing/store-writers.js";

const [commits = 500, kills = 120, seed = 0] = process.argv.slice(2).map(Number);
if (![commits, kills, seed + 1].every((value) => Number.isInteger(value) && value > 0)) {
  console.error("Usage: durability.ts [commits each] [kills] [seed], all whole numbers");
  process.exit(2);
}
const random = seededRandom(seed);
const folder = mkdtempSync(join(tmpdir(), "whetstone-durability-"));

// Compiled once, since compiling at each start would take most of the time. Here it finds the store's driver.
const cache = pathOf("../../packages/store/node_modules/.cache");
mkdirSync(cache, { recursive: true });
const outDir = mkdtempSync(join(cache, "writer-"));
const bundle = join(outDir, "store-writer.mjs");

function report(title: string, problems: string[]): void {
  console.log([`${title}: ${problems.length} problems`, ...problems].join("\n  "));
  if (problems.length > 0) process.exitCode = 1;
}

async function race(): Promise<void> {
  const file = join(folder, "race.db");
  const tags = ["a", "b", "c", "d"];
  const writers = await Promise.all(tags.map((tag) => startWriter([file, tag, String(commits), "commits"], bundle)));
  const order: number[] = [];
  const writes = (await Promise.all(writers.map(({ run }, at) => run(() => order.push(at))))).flat();
  const turns = order.filter((writer, at) => at > 0 && writer !== order[at - 1]).length;
  const problems = await audit(file, writes);
  if (writes.length !== tags.length * commits) problems.push("Some commits were never acknowledged.");
  report(`4 processes, ${writes.length} commits to one branch, ${turns} changes of writer`, problems);
}

async function crash(): Promise<void> {
  const file = join(folder, "crash.db");
  const all: Write[] = [];
  const problems = new Set<string>();
  for (let killed = 0; killed < kills; killed += 2) {
    const tags = [killed, killed + 1].filter((at) => at < kills).map((at) => `w${at}`);
    const writers = await Promise.all(tags.map((tag) => startWriter([file, tag, "Infinity"], bundle)));
    const runs = writers.map(({ run, kill }) => {
      // Counted from the start signal, a kill can fall while the store is opened; from a later write, among writes.
      const [from, delay] = [random() < 0.2 ? 0 : Math.ceil(random() * 40), random() * 50];
      const arm = (count: number) => void (count === from && setTimeout(kill, delay));
      arm(0);
      return run(arm);
    });
    const writes = (await Promise.all(runs)).flat();
    all.push(...writes);
    // Every other pair of writers meets the log that the last left, and must recover it.
    if (killed % 4 === 0) for (const problem of await audit(file, writes)) problems.add(problem);
  }
  for (const problem of await audit(file, all)) problems.add(problem);
  const counts = [...new Set(all.map(({ kind }) => kind))].map(
    (kind) => `${kind} ${all.filter((write) => write.kind === kind).length}`,
  );
  report(`${kills} kills, ${all.length} acknowledged writes (${counts.join(", ")})`, [...problems]);
}

try {
  await build({
    config: false,
    silent: true,
    entry: [pathOf("store-writer.ts")],
    outDir,
    outExtension: () => ({ js: ".mjs" }),
    tsconfig: pathOf("../tsconfig.json"),
    format: "esm",
    target: "node20",
    external: ["better-sqlite3"],
    banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
  });
  await race();
  await crash();
} finally {
  rmSync(outDir, { recursive: true });
  if (process.exitCode) console.log(`The stores are kept in ${folder}`);
  else rmSync(folder, { recursive: true });
}
