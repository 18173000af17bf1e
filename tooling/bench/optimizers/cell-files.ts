import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Cell, CellId } from "./cell.js";

type Key = Omit<CellId, "side" | "kind">;

const pathOf = (folder: string, { task, method, budget, seed }: Key) =>
  join(folder, "cells", `${task}.${method}.${budget}.${seed}.json`);
const read = (path: string): Cell => JSON.parse(readFileSync(path, "utf8"));

export function readCell(folder: string, key: Key): Cell | undefined {
  return existsSync(pathOf(folder, key)) ? read(pathOf(folder, key)) : undefined;
}

export function readCells(folder: string): Cell[] {
  const names = readdirSync(join(folder, "cells")).filter((name) => name.endsWith(".json"));
  return names.sort().map((name) => read(join(folder, "cells", name)));
}

/** A run that is killed leaves no half of a cell. */
export function writeCell(folder: string, cell: Cell): void {
  const path = pathOf(folder, cell);
  writeFileSync(`${path}.draft`, JSON.stringify(cell));
  renameSync(`${path}.draft`, path);
}

/** The peers take hours on a real model, so their cells are kept with the source, under their folder's name. */
const keptFile = (folder: string) => new URL(`kept/${basename(folder)}.jsonl`, import.meta.url);

export function restorePeers(folder: string): void {
  if (!existsSync(keptFile(folder))) return;
  for (const line of readFileSync(keptFile(folder), "utf8").trim().split("\n")) {
    const cell: Cell = JSON.parse(line);
    if (!readCell(folder, cell)) writeCell(folder, cell);
  }
}

/** An instruction may quote the data, which is not ours to hand on. */
export function keepPeers(folder: string): void {
  const cells = readCells(folder).filter((cell) => cell.side === "peer" && "holdout" in cell);
  writeFileSync(keptFile(folder), cells.map((cell) => `${JSON.stringify({ ...cell, instruction: "" })}\n`).join(""));
}
