// Whetstone and promptfoo as npm installs them, each in a folder of its own.
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { pack, tarballOf } from "../packaging/pack.js";
import { offerPrebuiltSqlite } from "../packaging/prebuilt-sqlite.js";
import { packageNamed } from "../packaging/workspace.js";
import { installOnce, npmPeers, peersFolder } from "./peers.js";
import type { Row } from "./rows.js";

/** The last that runs on Node 20. */
export const promptfooVersion = "0.121.20";
export const whetstoneBin = join(peersFolder, "whetstone/node_modules/@x/cli/bin/whetstone.js");
export const promptfooBin = join(peersFolder, "promptfoo/node_modules/promptfoo/dist/src/entrypoint.js");

export function installBoth(): void {
  npmPeers("promptfoo", `promptfoo@${promptfooVersion}`);
  const cli = packageNamed("@x/cli");
  const folder = join(peersFolder, "whetstone");
  for (const path of [folder, `${folder}.installed`]) rmSync(path, { recursive: true, force: true });
  pack([cli], folder);
  Object.assign(process.env, offerPrebuiltSqlite(folder));
  installOnce("whetstone", cli.version, [["npm", "install", "--prefix", folder, join(folder, tarballOf(cli))]]);
}

export function sizeRows(): Row[] {
  const ours = megabytesOf("whetstone").all;
  const { all, required } = megabytesOf("promptfoo");
  const shown = (megabytes: number) => `${Math.round(megabytes).toLocaleString("en")} MB`;
  const peer = `${shown(all)} (${shown(required)} without optional dependencies)`;
  return [{ work: "installed size, promptfoo", ours: shown(ours), peer, ratio: all / ours, target: { atLeast: 20 } }];
}

function megabytesOf(name: string): { all: number; required: number } {
  const folder = join(peersFolder, name);
  const lock = JSON.parse(readFileSync(join(folder, "node_modules/.package-lock.json"), "utf8"));
  const sizes = { all: 0, required: 0 };
  for (const [path, { optional }] of Object.entries<{ optional?: boolean }>(lock.packages)) {
    const megabytes = bytesIn(join(folder, path)) / 1e6;
    sizes.all += megabytes;
    if (!optional) sizes.required += megabytes;
  }
  return sizes;
}

/** Of a package's own files. Those nested in it are in the lockfile too. */
function bytesIn(folder: string, isTop = true): number {
  let bytes = 0;
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isFile()) bytes += statSync(path).size;
    else if (entry.isDirectory() && !(isTop && entry.name === "node_modules")) bytes += bytesIn(path, false);
  }
  return bytes;
}
