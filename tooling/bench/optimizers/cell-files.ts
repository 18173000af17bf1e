import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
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
