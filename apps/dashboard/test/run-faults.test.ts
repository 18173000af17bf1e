import { createRequire } from "node:module";
import { scriptedModel } from "@x/core";
import { expect, onTestFinished, test } from "vitest";
import { servedWhetstone, withBrowser } from "../../../tooling/testing/browser.js";
import { startChatServer } from "../../../tooling/testing/chat-server.js";
import { uiOf } from "./ui.js";

const open = withBrowser();
const rows = (count: number) => Array.from({ length: count }, (_, at) => ({ text: `Row ${at}`, expected: "yes" }));

test("a failed run gives its cause, the list does not score one that mostly failed, and it is set up again as it was", async () => {
  let status = 0;
  const provider = await startChatServer(({ messages }) =>
    status || !/Row [01]$/.test(messages[0]?.content ?? "")
      ? { status: status || 500, body: { error: { message: "No such setting." } } }
      : "yes",
  );
  onTestFinished(provider.close);
  const { url, whetstone } = await servedWhetstone({
    model: "openai:scripted",
    baseUrl: provider.url,
    env: {},
    retries: 0,
    cache: false,
  });
  await whetstone.commit("p", "{{text}}");
  await whetstone.evaluate("p", { data: rows(8) });
  const { page, see, link, field } = uiOf(await open(`${url}/#/runs`));
  await see("Many rows failed");
  expect(await page.locator("tbody").innerText()).toMatch(/^[^%]*2 of 8/);

  whetstone.startWorker();
  for (const [code, cause] of [
    [400, "It said: No such setting."],
    [429, "is limiting requests"],
    [500, "a fault of its own"],
  ] as const) {
    status = code;
    const data = [{ text: `Fails with ${code}`, expected: "yes" }];
    const { id } = await whetstone.runs.start({
      kind: "evaluate",
      prompt: "p",
      data,
      scorer: "f1",
      budget: { calls: 77 },
    });
    await page.goto(`${url}/#/runs/${id}`);
    await see(cause);
    expect(await page.getByRole("alert").innerText()).not.toMatch(/whetstone|--|127\.0/);
  }
  await link("Set up again");
  expect([await field("How an answer is scored").inputValue(), await field("Most model calls").inputValue()]).toEqual([
    "f1",
    "77",
  ]);
});

function workbook(...sheets: string[][][]) {
  const { strToU8, zipSync } = createRequire(new URL("../../../packages/evaluator/", import.meta.url))("fflate");
  const link = (id: number, kind: string, target: string) =>
    `<Relationship Id="${id}" Type="x/${kind}" Target="${target}"/>`;
  const row = (cells: string[]) => `<row>${cells.map((text) => `<c t="str"><v>${text}</v></c>`).join("")}</row>`;
  const parts = {
    "_rels/.rels": link(1, "officeDocument", "book.xml"),
    "_rels/book.xml.rels": sheets.map((_, at) => link(at, "worksheet", `${at}.xml`)).join(""),
    "book.xml": sheets.map((_, at) => `<sheet name="S${at}" r:id="${at}"/>`).join(""),
    ...Object.fromEntries(sheets.map((sheet, at) => [`${at}.xml`, `<sheet>${sheet.map(row).join("")}</sheet>`])),
  };
  const buffer = Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))),
  );
  return { name: "book.xlsx", mimeType: "application/zip", buffer };
}

test("a workbook with a cover and a title is read, and its rows keep their numbers and their ids", async () => {
  const { url, whetstone } = await servedWhetstone({ model: scriptedModel(() => "yes") });
  await whetstone.commit("p", "{{text}}");
  whetstone.startWorker();
  const book = (last: string) =>
    workbook(
      [
        ["About", "this"],
        ["Cover", "sheet"],
      ],
      [["Tickets of May"], [], ["id", "text", "team"], ["T-1", "a", "yes"], ["T-2", "b", last]],
    );
  const { page, see, field, press } = uiOf(await open(`${url}/#/runs/new?kind=evaluate`, { expectedErrors: /400/ }));
  await field("Data file").setInputFiles(book(""));
  await field("Column of right answers").selectOption("team");
  await press("Start run");
  await page.getByRole("alert").getByText("row 5").waitFor();
  await field("Data file").setInputFiles(book("no"));
  await see("2 rows and 3 columns");
  await field("Column of right answers").selectOption("team");
  await press("Start run");
  await see("1–2 of 2");
  await page.getByLabel("Search the rows").fill("T-2");
  await see("1–1 of 1");
  const table = page.getByRole("table", { name: "Rows" });
  await table.getByText("other column").click();
  await table.getByText("T-2").waitFor();
  expect(await table.locator("td").first().innerText()).toBe("5");
});
