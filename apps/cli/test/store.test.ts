import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "./cli.js";

test("a store moves by export and import, and verify names what was changed in it", async () => {
  const { folder, run, json } = await project({ "p.txt": "Be polite: {{text}}", "emptied.db": "" });
  expect(await run("verify")).toMatchObject({ code: 2, stderr: expect.stringContaining("no store here") });
  expect(await run("verify", "--db", "emptied.db")).toMatchObject({ code: 2 });
  expect(existsSync(join(folder, ".whetstone"))).toBe(false);
  await json("commit", "p.txt");
  expect(await json("export", "all.jsonl")).toMatchObject({ rows: { versions: 1 }, faults: [] });
  expect(await json("import", "all.jsonl", "--db", "copy.db")).toMatchObject({ added: { versions: 1 } });
  expect(await run("verify", "--db", "copy.db")).toMatchObject({ code: 0 });

  const copy = join(folder, "copy.db");
  writeFileSync(copy, readFileSync(copy, "latin1").replace("Be polite", "Be brutal"), "latin1");
  for (const command of [["verify"], ["export", "damaged.jsonl"]]) {
    const stdout = expect.stringContaining('Version 1 of "p" does not match');
    expect(await run(...command, "--db", "copy.db")).toMatchObject({ code: 1, stdout });
  }
});
