import { scriptedModel } from "@x/core";
import { holdExamples } from "@x/feedback";
import { openStore } from "@x/store";
import { expect, onTestFinished, test } from "vitest";
import { expectAccessible, markup, phone, servedWhetstone, withBrowser } from "../../../tooling/testing/browser.js";

const open = withBrowser();
const model = scriptedModel(({ messages }) => messages.at(-1)?.content ?? "");
const expectedErrors = /status of 409/;

test("an edit outlasts a reload and another's commit, and keeps what the editor does not show", async () => {
  const db = await openStore(":memory:");
  onTestFinished(() => db.close());
  const { url, whetstone } = await servedWhetstone({ model, db });
  await whetstone.commit("policy", "Be kind.");
  const source = await whetstone.feedback({ prompt: "policy" }, { type: "USER_POSITIVE", user: "u1" });
  const written = await whetstone.prompts.resolveIncludes({
    sections: [{ include: "policy", role: "system" }, { slot: "history" }, { role: "user", content: "Say {text}" }],
    examples: ["own", "private"].map((text) => ({ input: { text }, output: "ok" })),
    settings: { seed: 7 },
    tools: [{ name: "look", parameters: { type: "object" } }],
    variants: { addOns: [{ name: "short", content: "Be short." }] },
  });
  const first = await holdExamples(db.feedback, written, ({ input }) => (input.text === "own" ? undefined : source));
  await whetstone.commit("p", first);

  const page = await open(`${url}/#/prompts/p`, { expectedErrors });
  await page.getByText("text: private").waitFor();
  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await page.getByLabel("User message").fill("Repeat {text}");
  await page.getByLabel("Temperature").pressSequentially("0.05");
  await page.getByRole("link", { name: "Runs", exact: true }).click();
  await page.reload();
  await page.goBack();
  expect(await page.getByLabel("User message").inputValue()).toBe("Repeat {text}");

  await page.waitForLoadState("networkidle");
  await whetstone.commit("p", { ...first, settings: { seed: 8 } }, { author: "ci" });
  const commit = page.getByRole("button", { name: "Commit" });
  await commit.click();
  await page.getByText("ci committed version 2 meanwhile").waitFor();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("private");
  await page.getByRole("button", { name: "Move my edits onto it" }).click();
  await commit.click();
  await page.getByText("Version 3 is committed").waitFor();
  expect((await whetstone.prompts.get("p")).prompt).toEqual({
    ...first,
    sections: first.sections.with(2, { role: "user", content: "Repeat {text}" }),
    settings: { seed: 8, temperature: 0.05 },
  });
  expect(await page.evaluate(() => localStorage.length)).toBe(0);

  await page.goto(`${url}/#/prompts/p?tab=compare&from=1&to=3`);
  await page.locator("ins", { hasText: "temperature: 0.05" }).waitFor();
});

test("a label that moved meanwhile is neither promoted nor rolled back; a long history pages", async () => {
  const { url, whetstone } = await servedWhetstone({ model });
  for (let at = 1; at <= 12; at++) await whetstone.commit("p", `Text ${at}: {x}`);
  for (const ref of ["p@1", "p@2"]) await whetstone.promote(ref);
  const page = await open(`${url}/#/prompts/p`, { expectedErrors });
  const dialog = page.getByRole("dialog");
  for (const [name, meanwhile] of [
    ["Promote", 3],
    ["Roll back", 4],
  ] as const) {
    await page.getByRole("button", { name }).click();
    await dialog.locator(".from-to").waitFor();
    await whetstone.promote(`p@${meanwhile}`);
    await dialog.getByRole("button", { name }).click();
    await dialog.getByText("Somebody moved this label meanwhile").waitFor();
    expect((await whetstone.prompts.get("p@production")).number).toBe(meanwhile);
    await page.keyboard.press("Escape");
    await page.locator(".facts").getByText(`Version ${meanwhile}`).waitFor();
  }

  await page.getByRole("link", { name: "Older" }).click();
  await page.getByRole("link", { name: "Version 2 " }).click();
  await page.getByText("Text 2: {x}").waitFor();
  await page.getByText("11–12 of 12").waitFor();
  await page.getByRole("button", { name: "Start a rollout" }).click();
  await dialog.getByRole("button", { name: "Start" }).click();
  await page.waitForURL(/rollouts\/\w+/);
  expect((await whetstone.rollouts.list()).items).toMatchObject([
    { baseline: { number: 4 }, candidate: { number: 2 } },
  ]);

  await page.goto(`${url}/#/prompts?new=1`);
  await page.getByLabel("Name").fill("p");
  await page.getByLabel("User message").fill("Another");
  await page.getByRole("button", { name: "Create prompt" }).click();
  await page.getByText("A prompt has this name already").waitFor();
});

test("markup in a prompt, a name, a label, a comment and an answer shows as text, on a phone too", async () => {
  const { url, whetstone } = await servedWhetstone({ model });
  const details = { message: markup, description: markup, author: markup, tags: [markup] };
  await whetstone.commit("other", "Hello");
  await whetstone.commit(markup, "{{text}}", details);
  const { id } = await whetstone.commit(markup, { system: markup, template: "{{text}}" }, details);
  await whetstone.prompts.setLabel(markup, markup, id, { reason: markup });
  const reply = await whetstone.execute(markup, { text: markup });
  const said = { type: "USER_NEGATIVE", comment: markup, correction: markup } as const;
  for (let at = 0; at < 3; at++) await whetstone.feedback(reply.id, said);

  const page = await open(`${url}/#/prompts?search=script`, phone);
  async function expectText(...places: string[]) {
    for (const place of places) await page.locator(place, { hasText: "</script><!--<script><img" }).first().waitFor();
    expect(await page.locator("main :is(img, script, b)").count()).toBe(0);
    expect(await page.evaluate("document.documentElement.scrollWidth - innerWidth")).toBeLessThanOrEqual(0);
  }
  const tab = (name: string) => page.locator(".tabs").getByRole("link", { name, exact: true }).click();
  await expectText(".row-link", ".badge", ".one-line");
  await page.locator(".row-link").click();
  await expectText("h1", ".versions .badge", ".well");
  await expectAccessible(page);
  await tab("Compare");
  await expectText(".diff .added");
  await tab("Playground");
  await page.getByLabel("text", { exact: true }).fill(markup);
  await page.keyboard.press("Control+Enter");
  await expectText(".well");
  await tab("Edit");
  expect(await page.getByLabel("System message").inputValue()).toBe(markup);
  await tab("Labels");
  await expectText("td .badge", "td .text");
  await page.getByRole("link", { name: "Its feedback" }).click();
  await expectText("td .text");
  await tab("Review");
  await expectText(".well");
  await tab("Recent");
  await expectText(".said");
  await expectAccessible(page);
  await tab("Dataset");
  await expectText("[aria-label='Rows from feedback'] td");
});

test("a key that may only read is offered no action", async () => {
  const { url, whetstone } = await servedWhetstone({ model });
  await whetstone.commit("p", "Say {x}");
  const { secret } = await whetstone.keys.create({ name: "reader", scopes: ["read"] });
  const page = await open(`${url}/#/prompts/p`);
  await page.getByLabel("Key").fill(secret);
  await page.keyboard.press("Enter");
  await page.getByText("Say {x}").waitFor();
  expect(await page.locator("main button").count()).toBe(0);
  await page.getByRole("link", { name: "Feedback" }).click();
  await page.getByText("Your key may not see feedback").waitFor();
});

test("two versions that differ only in Langfuse's config are shown to differ", async () => {
  const { url, whetstone } = await servedWhetstone({ model });
  for (const name of ["small", "large"]) {
    await whetstone.forServer.langfuse.createPrompt({ name: "p", prompt: "Say {{text}}", config: { model: name } });
  }
  const page = await open(`${url}/#/prompts/p?tab=compare&from=1&to=2`);
  expect([await page.locator("del").innerText(), await page.locator("ins").innerText()]).toEqual(["small", "large"]);
});

test("the editor keeps the order of a schema's fields, and can bring back an earlier one", async () => {
  const { url, whetstone } = await servedWhetstone({ model });
  for (const names of [
    ["reasoning", "answer"],
    ["answer", "reasoning"],
  ]) {
    const properties = Object.fromEntries(names.map((name) => [name, { type: "string" }]));
    await whetstone.commit("p", { template: "Say {text}", outputSchema: { type: "object", properties } });
  }
  const page = await open(`${url}/#/prompts/p?tab=edit&version=1`);
  await page.getByRole("heading", { name: "Output schema" }).last().waitFor();
  await page.getByLabel("User message").fill("Repeat {text}");
  await page.reload();
  await page.getByRole("button", { name: "Commit" }).click();
  await page.getByText("Version 3 is committed").waitFor();
  const { outputSchema } = (await whetstone.prompts.get("p")).prompt;
  expect(Object.keys(outputSchema?.properties ?? {})).toEqual(["reasoning", "answer"]);
});
