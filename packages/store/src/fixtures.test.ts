import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createRegistry } from "@x/versioning";
import { describe, expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { readWhole } from "../../../tooling/testing/whole-store.js";
import { openStore } from "./index.js";
import { migrations } from "./migrations.js";

const fixtures = fileURLToPath(new URL("../fixtures", import.meta.url));

test("the current format has a fixture; tooling/scripts/make-store-fixture.ts makes one", () => {
  expect(readdirSync(fixtures)).toContain(`format-${migrations.length}`);
});

describe.each(readdirSync(fixtures))("%s", (name) => {
  const pathOf = (file: string) => join(fixtures, name, file);

  test.each(["store.db", "export.jsonl"])("%s reads as it did when it was made, and takes new writes", async (file) => {
    const folder = tempFolder(file === "store.db" ? { [file]: readFileSync(pathOf(file)) } : {});
    const store = await openStore(join(folder, "store.db"));
    onTestFinished(store.close);
    if (file === "export.jsonl") await store.importFrom(pathOf(file));
    // A later release may add fields, but may lose none.
    expect(await readWhole(store)).toMatchObject(JSON.parse(readFileSync(pathOf("expected.json"), "utf8")));

    const registry = createRegistry({ store: store.prompts });
    expect((await registry.commit("reused", "Again: {{text}}")).number).toBe(2);
    expect((await registry.commit("deleted", "Back")).number).toBe(2);
    expect(await store.feedback.erase("u1")).toEqual({ executions: 1, feedback: 1, examples: 1, answers: 1 });
    expect((await store.verify()).faults).toEqual([]);
  });
});
