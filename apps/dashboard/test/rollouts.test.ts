import { scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { expectAccessible, markup, servedWhetstone, withBrowser } from "../../../tooling/testing/browser.js";
import { simulateUsers } from "../../../tooling/testing/simulated-users.js";

const open = withBrowser();

test("a proposal is approved, followed as its interval narrows, and stopped, each after a question", async () => {
  const clock = { now: 1_700_000_000_000 };
  const { url, whetstone } = await servedWhetstone({ model: scriptedModel(() => ""), clock: () => clock.now });
  await whetstone.commit("a/b", "Old {{text}}");
  await whetstone.promote("a/b");
  const { id } = await whetstone.rollouts.propose("a/b", await whetstone.commit("a/b", "New {{text}}"), {
    reason: markup,
  });
  const rollout = () => whetstone.rollouts.get(id);

  const page = await open(`${url}/#/rollouts?state=proposed`);
  await page.getByRole("link", { name: "a/b" }).click();
  expect(await page.locator(".sentence").innerText()).toContain(markup);
  const approve = page.getByRole("button", { name: "Approve" });
  await approve.press("Enter");
  await page.getByRole("dialog").press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect(await page.locator(":focus").innerText()).toBe("Approve");
  expect((await rollout()).state).toBe("proposed");
  await approve.click();
  await page.getByRole("dialog").getByRole("button", { name: "Approve" }).click();
  await page.getByText("Too early to say.").waitFor();

  await simulateUsers(whetstone, clock, await rollout(), { pleased: [0.7, 0.7], rounds: 4, usersEach: 60 });
  await page.getByText("No verdict yet.").waitFor();
  const band = (await page.locator(".mark-band").getAttribute("d")) ?? "";
  const heights = [...band.matchAll(/ (-?[\d.]+)/g)].map(([, y]) => Number(y));
  const widthAt = (at: number) => Math.abs((heights[at] as number) - (heights.at(-1 - at) as number));
  expect(widthAt(heights.length / 2 - 1)).toBeLessThan(widthAt(0) / 2);
  expect(await page.getByRole("row", { name: /Sample ratio/ }).innerText()).toContain("Holds");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Stop rollout" }).click();
  await page.getByLabel("Reason").fill(markup);
  await page.keyboard.press("Enter");
  await page.getByText("Stopped.", { exact: true }).waitFor();
  expect((await rollout()).events.at(-1)).toMatchObject({ type: "stopped", message: expect.stringContaining(markup) });
  expect(await page.locator("main img, main b").count()).toBe(0);
});

test("a version that its rollout turned down says so where it could be promoted", async () => {
  const clock = { now: 1_700_000_000_000 };
  const { url, whetstone } = await servedWhetstone({ model: scriptedModel(() => ""), clock: () => clock.now });
  await whetstone.commit("p", "Old {{text}}");
  await whetstone.promote("p");
  const started = await whetstone.startRollout("p", await whetstone.commit("p", "New {{text}}"));
  await simulateUsers(whetstone, clock, started, { pleased: [1, 0], rounds: 4, usersEach: 60 });
  const page = await open(`${url}/#/prompts/p`);
  await page.getByRole("button", { name: "Promote" }).click();
  await page.getByRole("dialog").getByRole("link", { name: "rolled back" }).click();
  await page.getByText("Rolled back.", { exact: true }).waitFor();
  expect(await page.getByRole("row", { name: /^Rating/ }).innerText()).not.toContain("No data");
});
