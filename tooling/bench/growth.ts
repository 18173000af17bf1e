// Runs every reader, scorer, diff and scan at a usual size and at ten times that, each in a process of its own.
// An argument keeps only the cases whose name holds it.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { mapConcurrent } from "@x/core";
import { cases } from "./growth/cases.js";
import type { Measured } from "./growth/measure.js";
import { isMain, type Row, tableOf } from "./rows.js";

/** Ten times the input may cost ten times as much, and twice that for caches and garbage collection. A square costs 100. */
const slack = 2;
/** Below this the heap's own steps of growth hide what the work takes. */
const leastMiB = 4;
const file = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** Two rows a case: `ours` is ten times the usual size, and `peer` the usual size. */
export async function growthRows(only = ""): Promise<Row[]> {
  const chosen = cases.filter(({ name }) => name.includes(only));
  const rows = await mapConcurrent(chosen, Math.min(4, availableParallelism()), async (each) => {
    const folder = mkdtempSync(join(tmpdir(), "whetstone-growth-"));
    try {
      const paths: string[] = [];
      for (const scale of [0.01, 1, 10])
        paths.push(await each.write(join(folder, `${scale}`), Math.ceil(each.size * scale)));
      const [usual, large] = await measure(each.name, paths);
      const row = (unit: "ms" | "MiB", what: string, ratio: number, needed: number): Row => ({
        work: `${each.name} (${each.size.toLocaleString("en")}), ${what}`,
        ours: `${large[unit].toFixed(1)} ${unit}`,
        peer: `${usual[unit].toFixed(1)} ${unit}`,
        ratio,
        target: { atMost: needed * slack },
      });
      return [
        row("ms", "time", large.ms / usual.ms, each.isQuadratic ? 100 : 10),
        row("MiB", "memory", Math.max(leastMiB, large.MiB) / Math.max(leastMiB, usual.MiB), 10),
      ];
    } finally {
      rmSync(folder, { recursive: true });
    }
  });
  return rows.flat();
}

async function measure(name: string, paths: string[]): Promise<[Measured, Measured]> {
  // A small young generation keeps garbage from passing for memory that the work needs.
  const flags = ["--import", import.meta.resolve("tsx"), "--expose-gc", "--max-semi-space-size=2"];
  const env = { ...process.env, TSX_TSCONFIG_PATH: file("../tsconfig.json") };
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [...flags, file("growth/measure.ts"), name, ...paths],
    { env },
  );
  return JSON.parse(stdout);
}

if (isMain(import.meta.url)) console.log(tableOf(await growthRows(process.argv[2]), ["ten times", "usual size"]));
