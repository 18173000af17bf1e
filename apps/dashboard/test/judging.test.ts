import { scriptedModel } from "@x/core";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { expectAccessible, markup, phone, servedWhetstone, withBrowser } from "../../../tooling/testing/browser.js";

const open = withBrowser();

async function served() {
  const model = scriptedModel(
    ({ messages }) => `It is ${messages[0]?.content.includes("carefully") ? "billing" : markup}`,
  );
  const { url, whetstone } = await servedWhetstone({ model });
  await whetstone.commit("p", "Route {{text}}");
  await whetstone.promote("p");
  await whetstone.commit("p", "Route carefully {{text}}");
  for (let n = 0; n < 30; n++) await whetstone.execute("p@production", { text: `ticket-${n}` });
  return { url, whetstone };
}

/** Waits for the pair after `judgments` of them, and for the time that reading it takes. */
async function read(page: Page, judgments: number): Promise<string> {
  await page.getByText(new RegExp(`^${judgments} judgments?, and`)).waitFor();
  const input = await page.getByText(/^ticket-/).innerText();
  await page.waitForTimeout(450);
  return input;
}

test("a test is judged to its verdict by keyboard on a phone, and its candidate is promoted", async () => {
  const { url, whetstone } = await served();
  const page = await open(`${url}/#/judging/new?recorded=1`, phone);
  await page.getByRole("option", { name: "Version 2" }).first().waitFor({ state: "attached" });
  await page.getByRole("button", { name: "Start judging" }).press("Enter");
  await read(page, 0);
  await expectAccessible(page);
  const { id } = (await whetstone.blindTests.list()).items[0] ?? { id: "" };
  for (let count = 0; (await whetstone.blindTests.get(id)).state === "open"; count++) {
    await read(page, count);
    const saved = page.waitForResponse(/judgments$/);
    await page.keyboard.press((await page.locator(".answers mark").first().innerText()) === "billing" ? "l" : "r");
    await saved;
  }
  await page.getByText("The candidate is better").waitFor();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Promote" }).press("Enter");
  await page.locator(".from-to").waitFor();
  await page.getByRole("dialog").getByRole("button", { name: "Promote" }).press("Enter");
  await page.getByText("Version 2 is in production").waitFor();
});

test("a double click or a held key judges one pair, and two browsers get different ones", async () => {
  const { url, whetstone } = await served();
  const { id } = await whetstone.judge("p@1", "p@2", { data: "executions:p" });
  const [page, other] = [await open(`${url}/#/judging/${id}`), await open(`${url}/#/judging/${id}`)];
  const [first, theirs] = [await read(page, 0), await read(other, 0)];
  expect(first).not.toBe(theirs);

  await page.getByRole("button", { name: "Left" }).dblclick({ delay: 100 });
  const second = await read(page, 1);
  for (const [at, key] of ["r", "Enter"].entries()) {
    await page.keyboard.down(key);
    await read(page, at + 2);
    await page.keyboard.down(key);
    await page.keyboard.up(key);
  }
  await page.keyboard.press("u");
  await read(page, 2);
  await page.keyboard.press("u");
  expect(await read(page, 1)).toBe(second);
  await page.reload();
  expect(await read(page, 1)).toBe(second);
  expect((await whetstone.blindTests.judgments(id)).map(({ input }) => input.text)).toEqual([first]);
});
