import { scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { expectAccessible, markup, phone, servedWhetstone, withBrowser } from "../../../tooling/testing/browser.js";
import { uiOf } from "./ui.js";

const open = withBrowser();
const model = scriptedModel(({ messages }) => messages.at(-1)?.content ?? "");
const first = { system: "Be kind.", template: "Say {{text}}" };

async function setUp(options = {}) {
  const served = await servedWhetstone({ model, ...options });
  await served.whetstone.commit("p", first);
  const latest = async () => (await served.whetstone.prompts.get("p")).prompt;
  const texts = async () => (await latest()).sections.map((each) => "content" in each && each.content);
  return { ...served, latest, texts, edit: `${served.url}/#/prompts/p?tab=edit` };
}

test("two people's edits are both kept, and where they clash one chooses", async () => {
  const { edit, texts } = await setUp();
  const [one, other] = [
    uiOf(await open(edit, { expectedErrors: /409/ })),
    uiOf(await open(edit, { expectedErrors: /409/ })),
  ];
  async function race(mine: () => Promise<unknown>, system: string, version: number) {
    await mine();
    await one.field("System message").fill(system);
    await one.press("Commit");
    await one.see(`Version ${version} is committed`);
    await other.page.reload();
    await other.press("Move my edits onto it");
  }
  async function addMessage() {
    await other.press("Add assistant text");
    await other.field("Assistant message").fill("Sure:");
  }
  await race(addMessage, "Be brief.", 2);
  await other.press("Commit");
  await other.see("Version 3 is committed");
  expect(await texts()).toEqual(["Be brief.", "Say {{text}}", "Sure:"]);

  await one.page.reload();
  for (const each of [one, other]) await each.link("Edit");
  await race(() => other.field("System message").fill("Be exact."), "Be warm.", 4);
  await other.see("You both changed the following");
  await expectAccessible(other.page);
  await other.field("Keep mine").check();
  await other.press("Move my edits onto it");
  await other.press("Commit");
  await other.see("Version 5 is committed");
  expect((await texts())[0]).toBe("Be exact.");
});

test("tabs share a draft, the next person does not get it, and signing out reaches every tab", async () => {
  const { edit, whetstone } = await setUp();
  const keyOf = async (name: string) => (await whetstone.keys.create({ name, scopes: ["admin"] })).secret;
  const [mine, theirs] = [await keyOf("one"), await keyOf("other")];
  const tab = uiOf(await open(edit));
  const second = uiOf(await tab.page.context().newPage());
  await second.page.goto(edit);
  for (const each of [tab, second]) await each.signIn(mine);
  await tab.field("System message").fill("From the first tab.");
  await expect.poll(() => second.field("System message").inputValue(), { timeout: 30_000 }).toBe("From the first tab.");
  await second.field("User message").fill("Second {{text}}");
  await tab.page.locator("ins", { hasText: "Second" }).waitFor();

  await second.button("Remove message 1").dblclick();
  expect(await second.field("User message").inputValue()).toBe("Second {{text}}");
  await second.press("Undo");
  expect(await second.field("System message").inputValue()).toBe("From the first tab.");

  await second.press("Sign out");
  await tab.see("This server needs a key");
  await tab.signIn(theirs);
  expect(await tab.field("System message").inputValue()).toBe("Be kind.");
  await tab.press("Sign out");
  await tab.signIn(mine);
  expect(await tab.field("System message").inputValue()).toBe("From the first tab.");
});

test("warnings come before a commit, and the editor changes examples, tools and schemas", async () => {
  const { edit, latest } = await setUp();
  const { page, field, press, see, button } = uiOf(await open(edit, phone));
  await page.getByText("Examples (0)").click();
  await press("Add an example");
  await field("Example 1: text").fill(markup);
  await field("Answer of example 1").fill("Hello");
  await page.getByText("Tools and schemas").click();
  await field("Output schema").fill('{"type": "obj');
  await see("This is not JSON yet");
  expect(await button("Commit").isDisabled()).toBe(true);
  await field("Output schema").fill('{"type": "object"}');
  await field("Tools").fill('[{"name": "look", "parameters": {"type": "object"}}]');
  await field("User message").fill("Dear {{customer name}}, re {topic}: {{text}}");
  await press("Commit");
  await page.getByRole("status").getByText("{topic}").waitFor();
  await expectAccessible(page);
  await press("Commit anyway");
  await see("Version 2 is committed");
  expect(await latest()).toMatchObject({
    examples: { pool: [{ input: { text: markup }, output: "Hello" }] },
    tools: [{ name: "look" }],
    outputSchema: { type: "object" },
  });
});

test("the playground drops an answer to another input, cancels, and offers the server's models", async () => {
  const slow = { ...scriptedModel(() => new Promise<string>(() => {})), id: "scripted:slow" };
  const { url } = await setUp({ allowedModels: [slow] });
  const { page, field, press, see } = uiOf(await open(`${url}/#/prompts/p?tab=playground`));
  await field("text").fill("one");
  await press("Run");
  await page.locator(".well", { hasText: "Say one" }).waitFor();
  await field("text").fill("two");
  await see("Not run on this input yet");
  await field("Model").selectOption("scripted:slow");
  await press("Run");
  await expect.poll(() => slow.requests.length, { timeout: 30_000 }).toBe(1);
  await press("Cancel");
  await see("Cancelled.");
});
