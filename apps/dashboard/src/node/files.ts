import { readdir, readFile } from "node:fs/promises";
import { extname } from "node:path";
import { built } from "./built.js";

export interface DashboardFile {
  readonly type: string;
  readonly text: string;
}

const types: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** `index.html`, and the files under `assets/`, each of which has a hash of its text in its name. */
export async function dashboardFiles(): Promise<ReadonlyMap<string, DashboardFile>> {
  const paths = ["index.html", ...(await readdir(built("web", "assets"))).map((name) => `assets/${name}`)];
  const files = new Map<string, DashboardFile>();
  for (const path of paths) {
    const type = `${types[extname(path)] ?? "text/plain"}; charset=utf-8`;
    files.set(path, { type, text: await readFile(built("web", path), "utf8") });
  }
  return files;
}
