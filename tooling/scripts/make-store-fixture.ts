// Saves a store of the current format for later releases to open. Usage: make-store-fixture.ts [--replace]
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { openStore } from "@x/store";
import { fillStore, readWhole } from "../testing/whole-store.js";

const work = mkdtempSync(join(tmpdir(), "whetstone-fixture-"));
try {
  const store = await openStore(join(work, "store.db"));
  await fillStore(store);
  const { rows, faults } = await store.exportTo(join(work, "export.jsonl"));
  writeFileSync(join(work, "expected.json"), `${JSON.stringify(await readWhole(store), undefined, 1)}\n`);
  await store.close();

  const { storeFormat } = JSON.parse(readFileSync(join(work, "export.jsonl"), "utf8").split("\n")[0] ?? "");
  const folder = fileURLToPath(new URL(`../../packages/store/fixtures/format-${storeFormat}`, import.meta.url));
  const problems = [
    ...faults.map(({ message }) => message),
    ...Object.keys(rows).flatMap((table) => (rows[table] ? [] : `fillStore leaves the table ${table} empty.`)),
  ];
  if (existsSync(folder) && !process.argv.includes("--replace")) {
    problems.push(`${folder} exists. Pass --replace only if no release has had this format.`);
  }
  if (problems.length === 0) cpSync(work, folder, { recursive: true });
  else process.exitCode = 1;
  console.log(problems.join("\n") || `Wrote ${folder}`);
} finally {
  rmSync(work, { recursive: true });
}
