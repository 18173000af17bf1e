import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { servedWhetstone, withBrowser } from "../../../tooling/testing/browser.js";
import { tempFolder } from "../../../tooling/testing/files.js";
import { largeRun } from "../../../tooling/testing/large-run.js";

const open = withBrowser();

test("10,000 rows and 77 labels make few elements, on the server and in the report", async () => {
  const { url, whetstone } = await servedWhetstone({ model: scriptedModel(() => "") });
  const report = join(tempFolder(), "report.html");
  const id = await largeRun(whetstone, 10_000, report);

  for (const address of [`${url}/#/runs/${id}`, pathToFileURL(report).href]) {
    const page = await open(address);
    async function shows(text: string, mostElements = 1300) {
      await page.getByText(text).waitFor();
      expect(await page.evaluate(() => document.querySelectorAll("*").length)).toBeLessThan(mostElements);
    }
    await shows("1–20 of 10,000");
    await page.getByRole("link", { name: "Errored 1" }).click();
    await shows("fails on the last row");
    await page.getByRole("link", { name: "Failed" }).click();
    await page.getByLabel("Search the rows").fill("<999");
    await shows("1–2 of 2");
    await page.getByRole("link", { name: "Matrix" }).click();
    await shows("Something else", 2800);
  }
});
