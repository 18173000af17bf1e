import { readFileSync } from "node:fs";
import { scriptedModel } from "@x/core";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { expectAccessible, markup, phone, servedWhetstone, withBrowser } from "../../../tooling/testing/browser.js";
import { labelledRows, simulatedModel, simulatedPrompt } from "../../../tooling/testing/simulated.js";

const open = withBrowser();
const upload = (page: Page, name: string, text: string) =>
  page.getByLabel("Data file").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
const csvOf = (count: number) =>
  ["text,team", ...labelledRows(count).map(({ text, expected }) => `${text},${expected}`)].join("\n");
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).last().click();

test("an uploaded file's faults name their line; then it improves a prompt, which is rolled out", async () => {
  const model = simulatedModel("needs-examples", (_, { messages }) => messages.length > 1);
  const { url, whetstone } = await servedWhetstone({ model });
  await whetstone.commit("team/a b", simulatedPrompt);
  await whetstone.promote("team/a b");
  whetstone.startWorker();
  const page = await open(`${url}/#/runs/new`, { expectedErrors: /status of 400/ });

  await upload(page, "rows.jsonl", '{"text": "a"}\n\n{"text": ');
  await page.getByRole("alert").getByText("line 3").waitFor();
  await upload(page, "rows.jsonl", '{"text": "a", "expected": "b"}\n\n\n{"expected": "b"}');
  await page.getByText("2 rows and 2 columns").waitFor();
  await press(page, "Start run");
  await page.getByRole("alert").getByText("line 4").waitFor();

  await upload(page, "rows.csv", csvOf(90));
  await page.getByText("90 rows and 2 columns").waitFor();
  await page.getByLabel("Column of right answers").selectOption("team");
  await page.getByLabel("Most model calls").fill("250");
  await expectAccessible(page);
  await press(page, "Start run");
  await page.getByText("The candidate is better:").waitFor();
  await page.getByRole("img", { name: /^Lift \+100\.0 points, 95% interval/ }).waitFor();
  await page.getByRole("img", { name: /^Score against calls spent/ }).waitFor();
  await page.getByRole("region", { name: "Confusion matrix" }).waitFor();
  await expectAccessible(page);

  await press(page, "Start a rollout");
  await page.getByLabel("Share of users").fill("20");
  await press(page, "Start");
  await page.getByText("Too early to say.").waitFor();
  expect((await whetstone.rollouts.list()).items).toMatchObject([{ name: "team/a b", settings: { share: 0.2 } }]);
  await page.getByRole("link", { name: "See the run" }).click();
  await press(page, "Promote");
  await press(page, "Promote");
  await page.getByText("Version 2 is in production").waitFor();
});

test("a first promotion from a run can be rolled back", async () => {
  const model = scriptedModel(({ messages }) => (messages[0]?.content.startsWith("New") ? "yes" : "no"));
  const { url, whetstone } = await servedWhetstone({ model });
  for (const text of ["Old {{text}}", "New {{text}}"]) await whetstone.commit("p", text);
  const data = Array.from({ length: 15 }, (_, at) => ({ text: `Row ${at}`, expected: "yes" }));
  const page = await open(`${url}/#/runs/${(await whetstone.compare("p@1", "p@2", { data })).run}`);
  await press(page, "Promote");
  await press(page, "Promote");
  await page.getByText("Version 2 is in production").waitFor();
  await whetstone.rollback("p");
  expect((await whetstone.prompts.get("p@production")).number).toBe(1);
});

test("a comparison is watched live and cancelled", async () => {
  let answered = 0;
  const model = scriptedModel((_, { signal }) =>
    ++answered <= 5
      ? "red"
      : new Promise((_, reject) => signal?.addEventListener("abort", () => reject(signal.reason))),
  );
  const { url, whetstone } = await servedWhetstone({ model });
  for (const text of ["One {{text}}", "Two {{text}}"]) await whetstone.commit("p", text);
  const page = await open(`${url}/#/runs/new?kind=compare&name=p`, phone);
  await upload(page, "rows.csv", csvOf(20).replace("team", "expected"));
  await page.getByText("20 rows").waitFor();
  await press(page, "Start run");
  await page.getByText("Waiting for a worker.").waitFor();
  await page.getByText("Comparison of versions 1 and 2").waitFor();
  whetstone.startWorker();
  await page.getByText("5 of at most 40").waitFor();
  await press(page, "Cancel run");
  await expectAccessible(page);
  await press(page, "Cancel run");
  await page.getByText("This run was cancelled").waitFor();
  expect((await whetstone.runs.list()).items).toMatchObject([{ state: "cancelled" }]);
  expect(await page.getByRole("link", { name: "Set up again" }).getAttribute("href")).toContain("candidate=2");
});

test("markup shows as text, filters have addresses, and exported cells are no formulas", async () => {
  const model = scriptedModel(({ messages }) => {
    const text = messages.at(-1)?.content ?? "";
    if (text.endsWith("fail")) throw new Error(markup);
    return text.startsWith("Old") === text.endsWith("1+1") ? "yes" : `@SUM(1) ${markup}`;
  });
  const { url, whetstone } = await servedWhetstone({ model, retries: 0 });
  const name = "<img src=x onerror=alert(1)>/עברית";
  for (const text of ["Old {{text}}", `${markup} {{text}}`]) await whetstone.commit(name, text);
  const texts = ["=1+1", "fail", ...Array.from({ length: 45 }, (_, at) => `${markup} ${at}`)];
  const data = texts.map((text) => ({ text, expected: "yes" }));
  await whetstone.compare(`${name}@1`, `${name}@2`, { data });

  const page = await open(`${url}/#/runs?name=${encodeURIComponent(name)}`, phone);
  await page.getByRole("link", { name }).click();
  await page.getByText("1–20 of 47").waitFor();
  expect(await page.locator(".diff .added").innerText()).toContain(markup);
  expect(await page.getByRole("table", { name: "Rows" }).innerText()).toContain(`@SUM(1) ${markup}`);
  expect(await page.locator("main img, main b, main script").count()).toBe(0);

  await page.getByRole("link", { name: "Errored 1" }).click();
  await page.getByText("1–1 of 1").waitFor();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Fixed 45" }).click();
  await page.getByText("1–20 of 45").waitFor();
  await page.getByRole("link", { name: "Next" }).click();
  await page.reload();
  await page.getByText("21–40 of 45").waitFor();
  await page.goBack();
  await page.getByText("1–20 of 45").waitFor();

  await page.getByRole("link", { name: "Broken 1" }).click();
  await page.getByText("1–1 of 1").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export CSV")]);
  const [header, line, end] = readFileSync(await download.path(), "utf8").split("\r\n");
  expect(header).toMatch(/^\uFEFF"row","outcome","text","expected","baseline_output"/);
  expect(line).toContain(`1,"broken","'=1+1","yes","yes",1,,,,"'@SUM(1) ${markup.replaceAll('"', '""')}",0`);
  expect(end).toBe("");
});
