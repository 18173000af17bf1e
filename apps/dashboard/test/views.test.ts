import { scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { expectAccessible, markup, phone, servedWhetstone, withBrowser } from "../../../tooling/testing/browser.js";
import { uiOf } from "./ui.js";

const open = withBrowser();

test("a run shows its weakest fields and its steps, beside another run, and among prompts and models", async () => {
  const modelOf = (id: string, total: number) => ({
    ...scriptedModel(() => ({
      text: JSON.stringify({ [markup]: 1, total }),
      usage: { inputTokens: 9 + total, outputTokens: 5 },
    })),
    id,
  });
  const [small, large] = [modelOf("scripted:small", 0), modelOf("scripted:large", 1)];
  const { url, whetstone } = await servedWhetstone({ model: small });
  for (const text of ["Read {{text}}", "Read with great care {{text}}"]) await whetstone.commit("p", text);
  const data = Array.from({ length: 12 }, (_, at) => ({
    text: `${markup} ${at}`,
    expected: { [markup]: 1, total: 1 },
  }));
  const { cells } = await whetstone.compareAll(["p@1", "p@2"], { data, scorer: "fields", models: [small, large] });
  const { page, see, link } = uiOf(await open(`${url}/#/runs/${cells[0]?.run}`, phone));
  async function expectSound() {
    await expectAccessible(page);
    expect(await page.locator("main :is(img, script, b)").count()).toBe(0);
  }
  await see("Weakest fields");
  expect(await page.getByRole("table", { name: "Weakest fields" }).locator("td").first().innerText()).toContain(
    "total",
  );
  await expectSound();
  await link("Prompts and models");
  await see("p, version 2");
  await page.locator(".mark-dots circle").nth(3).waitFor();
  expect(await page.getByRole("table").getByRole("link").allInnerTexts()).toEqual([
    "100.0%",
    "50.0%",
    "100.0%",
    "50.0%",
  ]);
  await expectSound();
  await page.goto(`${url}/#/runs/${cells[1]?.run}/beside?other=${cells[0]?.run}`);
  await see("Fixed: 12 rows");
  await page.getByRole("table", { name: "What differs" }).getByText("scripted:large").waitFor();
  await expectSound();

  const task = () => ({ output: "a", trace: [{ tool: "search", arguments: { q: "x" }, result: markup }] });
  await page.goto(
    `${url}/#/runs/${(await whetstone.evaluate("p", { data: [{ text: "a", expected: "a" }], task })).run}`,
  );
  await page.getByText("1 step").click();
  await page.locator(".steps", { hasText: "<img" }).waitFor();
  await expectSound();
});

test("a dataset is made, mended from its suspect rows, kept from a stale edit, and used in a run", async () => {
  const { url, whetstone } = await servedWhetstone({ model: scriptedModel(() => "billing") });
  await whetstone.commit("p", "{{text}}");
  whetstone.startWorker();
  const records = Array.from({ length: 30 }, (_, at) =>
    at % 2
      ? { text: `Charged twice ${at} ${markup}`, expected: at === 7 ? "biling" : "billing" }
      : { text: `Parcel lost ${at}`, expected: "shipping" },
  );
  const { page, see, press, field, confirm, link } = uiOf(
    await open(`${url}/#/datasets`, { ...phone, expectedErrors: /409/ }),
  );
  await see("No datasets yet");
  await press("New dataset");
  await field("Name").fill("tickets");
  await field("Data file").setInputFiles({
    name: "a.json",
    mimeType: "text/plain",
    buffer: Buffer.from(JSON.stringify(records)),
  });
  await see("30 rows");
  await confirm("Add");
  await link("Suspect rows");
  await see("It may be a typo of “billing”");
  await expectAccessible(page);
  expect(await page.locator("main :is(img, script, b)").count()).toBe(0);
  await press("Edit");
  await field("Right answer").fill("billing");
  await confirm("Save");
  await see("Row 8 is saved");
  await link("All rows");
  await see("Parcel lost 0");
  await whetstone.datasets.correct("tickets", 1, { expected: "returns" });
  await press("Remove");
  await confirm("Remove");
  await see("Somebody has changed row 1 meanwhile");
  await page.keyboard.press("Escape");
  await link("Use in a run");
  await press("Start run");
  await see("scores 50.0% on 30 rows");
  await see("dataset tickets, version 3");
  await whetstone.evaluate("p", { data: "dataset:tickets" });
  const [direct, queued] = (await whetstone.runs.list()).items;
  expect(queued?.recipe?.data).toEqual(direct?.recipe?.data);
});
