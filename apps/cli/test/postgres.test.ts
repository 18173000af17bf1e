import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hasPostgres } from "../../../tooling/testing/postgres.js";
import { postgres, testStore } from "../../../tooling/testing/store-locations.js";
import { fillStore, readWhole } from "../../../tooling/testing/whole-store.js";
import { project } from "./cli.js";

test.skipIf(!hasPostgres)("a store moves from SQLite to PostgreSQL and back, with every id and record", async () => {
  const { folder, run, json } = await project(
    { "p.txt": "{{text}}", "rows.csv": "text,expected\na,x\nb,y" },
    () => "x",
  );
  const url = await (await postgres()).newDatabase();
  const source = await testStore(join(folder, "first.db"));
  await fillStore(source);
  const { password } = new URL(url);
  async function says(code: number, words: string, ...args: string[]) {
    const result = await run(...args);
    const output = result.stdout + result.stderr;
    expect([result.code, output]).toEqual([code, expect.stringContaining(words)]);
    expect(output).not.toContain(password);
  }

  await says(2, "no store here", "verify", "--db", url, "--json");
  await says(2, "unknown option", "verify", `--bd=${url}`);
  await says(2, "cannot be read", "import", url, "--json");
  const { rows } = await json("export", "first.jsonl", "--db", "first.db");
  expect(Object.values(rows)).not.toContain(0);
  expect((await json("import", "first.jsonl", "--db", url)).added).toEqual(rows);
  expect(await readWhole(await testStore(url))).toEqual(await readWhole(source));
  await says(0, "Wrote", "export", "second.jsonl", "--db", url);
  await json("import", "second.jsonl", "--db", "back.db");
  await json("export", "third.jsonl", "--db", "back.db");
  const texts = ["first", "second", "third"].map((name) => readFileSync(join(folder, `${name}.jsonl`), "utf8"));
  expect(texts.slice(1)).toEqual([texts[0], texts[0]]);

  await says(0, '"score":0.5', "eval", "p.txt", "--data", "rows.csv", "--db", url, "--json");
});
