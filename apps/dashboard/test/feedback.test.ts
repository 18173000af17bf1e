import { readFileSync } from "node:fs";
import { scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { servedWhetstone, withBrowser } from "../../../tooling/testing/browser.js";

const open = withBrowser();

test("the queue is worked by keyboard, what is handled stays out, and the export holds no formula", async () => {
  let now = Date.now() - 60_000;
  const { url, whetstone } = await servedWhetstone({ model: scriptedModel(() => "sales"), clock: () => now++ });
  await whetstone.commit("p", "Route {text}");
  for (const text of ["Left", "Dismissed", "@Approved", "=1+1"]) {
    await whetstone.feedback((await whetstone.execute("p", { text })).id, { type: "USER_NEGATIVE" });
  }
  const page = await open(`${url}/#/feedback/review`);
  async function press(key: string, shown: string) {
    await page.keyboard.press(key);
    await page.getByText(shown).waitFor();
  }
  await page.getByText("1 of 4 waiting").waitFor();
  await page.keyboard.press("c");
  // These letters are shortcuts outside the field.
  await page.keyboard.type("+add jk");
  await page.keyboard.press("Escape");
  await press("j", "@Approved");
  await press("k", "=1+1");
  await page.keyboard.press("c");
  await press("Control+Enter", "Correction saved as a row. This is 1 of 3");
  await page.keyboard.press("Escape");
  await press("d", "Dismissed. This is 1 of 2");
  await press("r", "@Approved");
  await press("a", "Approved, and saved as a row. This is 1 of 2");
  await press("d", "1 of 1 waiting");
  await page.reload();
  await page.getByText("1 of 1 waiting").waitFor();
  await page.getByText("Left", { exact: true }).waitFor();

  await page.getByRole("link", { name: "Dataset", exact: true }).click();
  const saved = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export CSV" }).click();
  const lines = readFileSync(await (await saved).path(), "utf8").split("\r\n");
  expect(lines.map((line) => line.replace(/,"[\da-f-]{36}"$/, ""))).toEqual([
    '\uFEFF"text","expected","whetstone_feedback"',
    `"'@Approved","sales"`,
    `"'=1+1","'+add jk"`,
    "",
  ]);
});
