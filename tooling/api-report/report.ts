// Compares the public API with its report in tooling/api. Usage: npm run api -- [--accept]
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { libraries, root } from "../packaging/workspace.js";
import { commandLines } from "./commands.js";
import { routeLines } from "./routes.js";
import { declarationLines } from "./types.js";

const { accept } = parseArgs({ options: { accept: { type: "boolean" } } }).values;
const committed = join("tooling", "api");
const reports: Record<string, string[]> = {
  ...Object.fromEntries(libraries.map(({ folder }) => [basename(folder), declarationLines(folder)])),
  cli: commandLines(),
  http: await routeLines(),
};

function write(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [name, lines] of Object.entries(reports)) {
    writeFileSync(join(folder, `${name}.txt`), `${lines.join("\n")}\n`);
  }
}

if (accept) {
  write(join(root, committed));
  console.log(`Wrote ${committed}. Read its diff before you commit it.`);
} else {
  const current = mkdtempSync(join(tmpdir(), "whetstone-api-"));
  write(current);
  const diff = ["--no-pager", "diff", "--no-index", "--ignore-cr-at-eol", "--exit-code", committed, current];
  const { status, error } = spawnSync("git", diff, { cwd: root, stdio: "inherit" });
  rmSync(current, { recursive: true });
  if (error) throw error;
  if (status === 0) console.log(`The public API is as ${committed} has it.`);
  else
    console.error('The public API has changed. If that was meant, run "npm run api -- --accept" and add a changeset.');
  process.exitCode = status === 0 ? 0 : 1;
}
