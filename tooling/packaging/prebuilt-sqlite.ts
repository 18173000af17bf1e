import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { manifestOf, root } from "./workspace.js";

/**
 * Packs the workspace's binary of better-sqlite3 as its makers do theirs, and returns the environment in which its
 * install script finds that. For any other version or platform the script still downloads or compiles one.
 */
export function offerPrebuiltSqlite(folder: string): Record<string, string> {
  // Newer versions of Node get a driver that ships its binaries.
  if (Number(process.versions.napi) >= 10) return {};
  const driver = join(root, "tooling", "sqlite", "node_modules", "better-sqlite3-12");
  const platform = `node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  const file = join(folder, `better-sqlite3-v${manifestOf(driver).version}-${platform}.tar.gz`);
  mkdirSync(folder, { recursive: true });
  execFileSync("tar", ["-czf", file, "-C", driver, "build/Release/better_sqlite3.node"]);
  return { npm_config_better_sqlite3_local_prebuilds: folder };
}
