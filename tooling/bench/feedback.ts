// Paging time and memory of feedback queries on SQLite, at 10,000 made-up records and at 1,000,000.
// npm run script -- tooling/bench/feedback.ts [RECORDS]
import { deepStrictEqual, ok } from "node:assert";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { seededRandom } from "@x/core";
import { type Collector, createCollector, type FeedbackInput, feedbackTypes } from "@x/feedback";
import { openStore } from "@x/store";

const batchSize = 50_000;
const rounds = 300;
/** Every tenth record has one of these, with a number of its own. All the other comments differ from each other. */
const recurring = ["Table 'cases_N' does not exist", "No answer after N ms", "Unexpected token at position N"];

async function open(file: string) {
  const store = await openStore(file);
  return { records: createCollector({ store: store.feedback }), close: store.close };
}

/** Each of these runs in a process of its own, so that its peak memory is its own. */
const jobs: Record<string, (records: Collector, size: number) => Promise<void>> = {
  async fill(records, size) {
    const random = seededRandom("feedback");
    const word = () => random().toString(36).replace(/[\d.]/g, "");
    for (let from = 0; from < size; from += batchSize) {
      const feedback = Array.from({ length: Math.min(batchSize, size - from) }, (_, offset): FeedbackInput => {
        const at = from + offset;
        const known = at % 10 === 0 ? recurring[at % 3]?.replace(/\bN\b|_N/, String(at)) : undefined;
        return {
          id: String(at).padStart(36, "0"),
          at,
          name: "triage",
          version: String(at % 4).repeat(64),
          user: `user-${Math.floor(random() * 5000)}`,
          type: known ? "PARSE_ERROR" : (feedbackTypes[Math.floor(random() * 10)] ?? "TIMEOUT"),
          severity: random(),
          input: { text: `A made-up message about ${word()}, ${word()} and ${word()}.` },
          output: word(),
          comment: known ?? `${word()} ${word()} ${word()}`,
        };
      });
      await records.addBatch({ feedback });
    }
  },
  async idle() {},
  stats: async (records, size) => deepStrictEqual((await records.stats({ name: "triage" })).total, size),
  async patterns(records, size) {
    const { patterns } = await records.patterns({ name: "triage", limit: 3 });
    const counted = patterns.reduce((sum, { count }) => sum + count, 0);
    deepStrictEqual(counted, Math.ceil(size / 10));
  },
};

/** The jobs run as plain JavaScript, since a TypeScript loader takes more memory than they do. */
async function bundleJobs(folder: string): Promise<void> {
  const near = (path: string) => fileURLToPath(new URL(path, import.meta.url));
  const { build } = await import("tsup");
  await build({
    entry: { jobs: near("feedback.ts") },
    tsconfig: near("../tsconfig.json"),
    outDir: folder,
    outExtension: () => ({ js: ".mjs" }),
    format: "esm",
    external: ["better-sqlite3", "tsup"],
    config: false,
    silent: true,
  });
  symlinkSync(near("../../packages/store/node_modules"), join(folder, "node_modules"), "junction");
}

function inChild(job: string, file: string, size: number): { seconds: number; megabytes: number } {
  const args = [join(dirname(file), "jobs.mjs"), String(size), job, file];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
}

async function comparePages(stores: readonly { file: string; size: number }[]): Promise<void> {
  const opened = await Promise.all(stores.map(async ({ file, size }) => ({ ...(await open(file)), size })));
  console.log(`| Page of 50 | ${stores.map(({ size }) => size.toLocaleString("en")).join(" | ")} | Ratio |`);
  console.log("|---|---|---|---|");
  const filters = {
    all: {},
    "one type": { type: "TIMEOUT" },
    "one prompt and type": { name: "triage", type: "TIMEOUT" },
  };
  for (const [label, filter] of Object.entries(filters) as [string, object][]) {
    const random = seededRandom(label);
    const times = opened.map((): number[] => []);
    // The stores take turns, so that both meet the same load on the machine. Each page is at a new depth.
    for (let round = 0; round < rounds; round++) {
      const depth = 0.1 + 0.9 * random();
      for (const [at, { records, size }] of opened.entries()) {
        const { next: cursor } = await records.list({ ...filter, until: Math.floor(size * depth), limit: 1 });
        const start = performance.now();
        const { items } = await records.list({ ...filter, cursor });
        times[at]?.push(performance.now() - start);
        ok(cursor && items.length === 50);
      }
    }
    const [small = 0, large = 0] = times.map((each) => each.sort((a, b) => a - b)[rounds / 2]);
    console.log(`| ${label} | ${small.toFixed(2)} ms | ${large.toFixed(2)} ms | ${(large / small).toFixed(2)} |`);
  }
  for (const { close } of opened) await close();
}

const [count = "1000000", job, path] = process.argv.slice(2);
if (job && path) {
  const { records, close } = await open(path);
  const start = performance.now();
  await jobs[job]?.(records, Number(count));
  const seconds = (performance.now() - start) / 1000;
  // On Linux, maxRSS starts at the parent's size.
  const own = process.platform === "linux" && /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1];
  console.log(JSON.stringify({ seconds, megabytes: (Number(own || process.resourceUsage().maxRSS) * 1024) / 1e6 }));
  await close();
} else {
  const folder = mkdtempSync(join(tmpdir(), "whetstone-feedback-"));
  try {
    console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
    await bundleJobs(folder);
    const stores = [10_000, Number(count)].map((size, at) => ({ size, file: join(folder, `${at}.db`) }));
    for (const { file, size } of stores) {
      const { seconds } = inChild("fill", file, size);
      console.log(`${size} records: filled in ${seconds.toFixed(1)} s, ${(statSync(file).size / 1e6).toFixed(0)} MB`);
    }
    console.log("Straight after filling:");
    await comparePages(stores);
    for (const name of ["idle", "stats", "patterns"]) {
      const cells = stores
        .map(({ file, size }) => inChild(name, file, size))
        .map(({ megabytes, seconds }) => `${megabytes.toFixed(0)} MB, ${seconds.toFixed(1)} s`);
      console.log(`| ${name} | ${cells.join(" | ")} |`);
    }
    console.log("Now that those have read both files into the system's cache:");
    await comparePages(stores);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
