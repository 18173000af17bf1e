// Times `log` and `merge` on a SQLite store of 10,000 versions, beside git on the same history.
import { deepStrictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { openStore } from "@x/store";
import { createRegistry } from "@x/versioning";

const versions = 10_000;
const repeats = 7;
const folder = mkdtempSync(join(tmpdir(), "whetstone-versions-"));
const git = (args: string[], input?: string) =>
  execFileSync("git", ["-C", folder, ...args], { input, maxBuffer: 2 ** 28 });
const textOf = (first: unknown, last: unknown) =>
  [`First ${first}`, ...Array.from({ length: 40 }, (_, at) => `Rule ${at}.`), `Last ${last}`].join("\n");

async function median(work: (run: number) => unknown): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < repeats; run++) {
    const start = performance.now();
    await work(run);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[repeats >> 1] as number;
}

const store = await openStore(join(folder, "store.db"));
try {
  const registry = createRegistry({ store: store.prompts });
  const stream: string[] = [];
  async function save(branch: string, text: string, forkAt?: number): Promise<void> {
    if (forkAt) await registry.createBranch("p", branch, { from: String(forkAt) });
    const { number } = await registry.commit("p", text, { branch });
    stream.push(
      `commit refs/heads/${branch}\nmark :${number}\ncommitter bench <> ${1_700_000_000 + number} +0000\ndata 0\n`,
      `${forkAt ? `from :${forkAt}\n` : ""}M 644 inline p\ndata ${text.length}\n${text}\n`,
    );
  }
  for (let number = 1; number <= versions; number++) await save("main", textOf(number, 0));
  const forks = { "10 versions ago": versions - 10, "at version 1": 1 };
  for (const at of Object.values(forks)) await save(`fork-${at}`, textOf(at, 1), at);
  git(["init", "--quiet", "--bare"]);
  git(["fast-import", "--quiet"], stream.join(""));

  console.log("| Operation | Whetstone | git | Ratio |\n|---|---|---|---|");
  async function report(name: string, ours: (run: number) => unknown, args: string[]): Promise<void> {
    const [own, peer] = [await median(ours), await median(() => git(args))];
    console.log(`| ${name} | ${own.toFixed(1)} ms | ${peer.toFixed(1)} ms | ${(own / peer).toFixed(2)} |`);
  }
  await report("log, the newest 20", () => registry.log("p", { limit: 20 }), ["log", "-20", "--oneline", "main"]);
  await report("log, all", () => registry.log("p"), ["log", "--all", "--oneline"]);
  for (const [when, at] of Object.entries(forks)) {
    for (let run = 0; run < repeats; run++) await registry.createBranch("p", `into-${at}-${run}`);
    async function merge(run: number): Promise<void> {
      const result = await registry.merge("p", `fork-${at}`, { into: `into-${at}-${run}` });
      const expected = { role: "user", content: textOf(versions, 1) };
      deepStrictEqual(result.status === "merged" && result.version.prompt.sections, [expected]);
    }
    await report(`merge, forked ${when}`, merge, ["merge-tree", "--write-tree", "main", `fork-${at}`]);
  }
  console.log(
    `\nNode ${process.version}, ${String(git(["version"])).trim()}, ${availableParallelism()} cores, load ${loadavg()[0]}`,
  );
} finally {
  await store.close();
  rmSync(folder, { recursive: true });
}
