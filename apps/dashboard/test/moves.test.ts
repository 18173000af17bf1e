import { scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { expectAccessible, markup, phone, servedWhetstone, withBrowser } from "../../../tooling/testing/browser.js";
import { uiOf } from "./ui.js";

const open = withBrowser();
const model = scriptedModel(({ messages }) => (messages[0]?.content.startsWith("New") ? "yes" : "no"));
const data = Array.from({ length: 15 }, (_, at) => ({ text: `Row ${at}`, expected: "yes" }));

async function setUp() {
  const served = await servedWhetstone({ model });
  for (const text of ["Old {{text}}", "New {{text}}"]) await served.whetstone.commit("p", text);
  return { ...served, production: async () => (await served.whetstone.prompts.get("p@production")).number };
}

test("the first promotion of an edit can be rolled back to what applications were getting", async () => {
  const { url, production } = await setUp();
  const { press, confirm, see } = uiOf(await open(`${url}/#/prompts/p`));
  await press("Promote");
  await confirm("Promote");
  await press("Roll back");
  await confirm("Roll back");
  await see("Rolled back from version 2 to version 1");
  expect(await production()).toBe(1);
});

test("a run's Promote names the version that is served now and the rollout that it ends", async () => {
  const { url, whetstone, production } = await setUp();
  const { run } = await whetstone.compare("p@1", "p@2", { data });
  await whetstone.commit("p", "Third {{text}}");
  const { page, press, confirm, see } = uiOf(await open(`${url}/#/runs/${run}`));
  await press("Promote");
  await see("proven against version 1, and not against version 3");
  await expectAccessible(page);
  await confirm("Promote");
  await see("Version 2 is in production");
  await whetstone.rollback("p");
  expect(await production()).toBe(3);

  const { id } = await whetstone.startRollout("p", 1);
  await press("Promote");
  await see("This ends the running rollout of version 1");
  await confirm("Promote");
  await see("Version 2 is in production");
  expect((await whetstone.rollouts.get(id)).state).toBe("stopped");
});

test("an open page follows another's move, which ends a proposal; a mistyped label is refused, a stray one removed", async () => {
  const { url, whetstone } = await setUp();
  await whetstone.commit("p", "Third {{text}}");
  await whetstone.promote("p@1");
  const { id } = await whetstone.rollouts.propose("p", 2);
  const watcher = uiOf(await open(`${url}/#/prompts/p`, { viewport: { width: 1280, height: 800 } }));
  const served = (text: string) => watcher.page.locator(".facts").getByText(text).waitFor();
  await served("Version 1");
  const { page, press, confirm, see, field, link } = uiOf(await open(`${url}/#/prompts/p`, { expectedErrors: /400/ }));
  await press("Promote");
  await field("Label").fill("Production");
  await confirm("Promote");
  await see('would be a new label beside "production"');
  await field("Label").fill("production");
  await see("This ends the proposal of version 2");
  await page.getByRole("alert").waitFor({ state: "detached" });
  await confirm("Promote");
  await see("Version 3 is promoted");
  expect((await whetstone.rollouts.get(id)).events.at(-1)?.message).toContain("overtaken");
  for (const label of ["canary", "staging", "stray"]) await whetstone.promote("p@3", { label });
  await served("Version 3");
  await watcher.see("stray");
  const isCut = (all: Element[]) => all.some((each) => each.scrollWidth > each.clientWidth);
  expect(await watcher.page.locator(".versions :is(.badges, .badge)").evaluateAll(isCut)).toBe(false);

  await link("Labels");
  await page
    .getByRole("row", { name: /^stray/ })
    .getByRole("button", { name: "Remove" })
    .click();
  await confirm("Remove");
  await see("The label “stray” is removed");
  expect(await whetstone.prompts.labels("p")).not.toHaveProperty("stray");
});

test("a set of prompts is shown as one change, and its dialog names what moves along", async () => {
  const { url, whetstone } = await setUp();
  for (const text of ["First {{text}}", `${markup} {{text}}`]) await whetstone.commit("q", text);
  const member = async (name: string) => {
    const [from, to] = [await whetstone.prompts.get(`${name}@1`), await whetstone.prompts.get(`${name}@2`)];
    await whetstone.prompts.setLabel(name, "production", from.id);
    return { name, from: from.id, to: to.id };
  };
  await whetstone.prompts.recordSet([await member("p"), await member("q")]);
  const { page, press, see } = uiOf(await open(`${url}/#/prompts/p?version=2`, phone));
  await page.getByText("One change of 2 prompts").click();
  await page.locator(".diff .added", { hasText: "<img" }).waitFor();
  await expectAccessible(page);
  await press("Promote");
  await see("q to version 2");
});
