import { join } from "node:path";
import { scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { servedWhetstone } from "../../../tooling/testing/browser.js";
import { tempFolder } from "../../../tooling/testing/files.js";

test("an upload is read from its bytes, and never from a path that it or its name gives", async () => {
  const { url, whetstone } = await servedWhetstone({ model: scriptedModel(() => "") });
  const file = join(tempFolder({ "rows.csv": "text\non disk", "default.yaml": "{}" }), "rows.csv");
  async function parse(name: string, content: string | Buffer) {
    const body = JSON.stringify({ name, content: Buffer.from(content).toString("base64") });
    const headers = { "content-type": "application/json" };
    const response = await fetch(`${url}/v1/datasets/parse`, { method: "POST", headers, body });
    return { status: response.status, ...((await response.json()) as object) };
  }
  const refused = (message: string) => ({ status: 400, error: { message: expect.stringContaining(message) } });

  const utf16 = Buffer.from('\uFEFFtext;expected\r\n"a\r\nb";é\r\nc;d', "utf16le");
  expect(await parse(file, utf16)).toMatchObject({ records: [{ expected: "é" }, { text: "c" }], lines: [2, 4] });
  expect(await parse(file, "")).toMatchObject(refused("empty"));
  expect(await parse("a.pdf", "%PDF")).toMatchObject(refused("extension"));
  expect(await parse("a.xlsx", "no zip")).toMatchObject({ status: 400 });
  expect(await parse("a.yaml", `tests: file://${file}`)).toMatchObject(refused("names another file"));
  const defaults = `defaultTest: ${file.replace("rows.csv", "default.yaml")}\ntests: [{vars: {a: b}}]`;
  expect(await parse("a.yaml", defaults)).toMatchObject(refused("names another file"));
  expect(await parse("a.csv", `${"k".repeat(200)},b\n${"1,2\n".repeat(45_000)}`)).toMatchObject({ status: 413 });

  await whetstone.keys.create({ name: "any", scopes: ["admin"] });
  expect(await parse("a.csv", "a\n1")).toMatchObject({ status: 401 });
});
