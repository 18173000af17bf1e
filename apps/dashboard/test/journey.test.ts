import { scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { expectAccessible, servedWhetstone, withBrowser } from "../../../tooling/testing/browser.js";

const open = withBrowser();
const teams = ["billing", "shipping"];

/** It names the team only once it has seen an example. */
const model = scriptedModel(({ messages }) => {
  const team = teams.find((each) => messages.at(-1)?.content.includes(each)) ?? "unknown";
  if (messages.some(({ role }) => role === "assistant")) return team;
  return messages[0]?.content.includes("briefly") ? "No idea." : "I am sorry, but I do not know.";
});

test("write, edit, compare, improve, promote, give feedback and roll back, all in the browser", async () => {
  const { url, whetstone } = await servedWhetstone({ model });
  whetstone.startWorker();
  const page = await open(url);
  const link = (name: string) => page.getByRole("link", { name, exact: true }).click();
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const see = (text: string) => page.getByText(text).first().waitFor();
  const dialog = page.getByRole("dialog");
  async function confirm(name: string, from: string, to: string) {
    await press(name);
    await dialog.locator(".from-to").waitFor();
    expect(await dialog.locator(".from-to strong").allTextContents()).toEqual([from, to]);
    await expectAccessible(page);
    await dialog.getByRole("button", { name }).click();
  }
  const production = async () => (await whetstone.prompts.get("support/triage@production")).number;

  await see("No prompts yet");
  await link("New prompt");
  await page.getByLabel("Name").fill("support/triage");
  await page.getByLabel("User message").fill("Route this ticket: {{text}}");
  await expectAccessible(page);
  await press("Create prompt");
  await confirm("Promote", "Version 1", "Version 1");
  await see("Version 1 is promoted");

  await link("Edit");
  await page.getByLabel("User message").fill("Route this ticket briefly: {{text}}");
  await page.getByLabel("What changed, and why").fill("Be brief");
  await expectAccessible(page);
  await press("Commit");
  await see("Version 2 is committed");
  expect(await production()).toBe(1);

  await link("What changed since version 1");
  expect((await page.locator("ins").textContent())?.trim()).toBe("briefly");
  await expectAccessible(page);
  await link("Playground");
  await page.getByLabel("text", { exact: true }).fill("A billing question");
  await press("Run both");
  await page.getByRole("region", { name: "Answer of version 1" }).getByText("I am sorry").waitFor();
  await page.getByRole("region", { name: "Answer of version 2" }).getByText("No idea.").waitFor();
  await expectAccessible(page);

  await link("Improve");
  const rows = Array.from({ length: 90 }, (_, at) => `Ticket ${at} about ${teams[at % 2]},${teams[at % 2]}`);
  const buffer = Buffer.from(["text,expected", ...rows].join("\n"));
  await page.getByLabel("Data file").setInputFiles({ name: "tickets.csv", mimeType: "text/csv", buffer });
  await see("90 rows");
  await page.getByLabel("Most model calls").fill("300");
  await press("Start run");
  await page.getByRole("button", { name: "Promote" }).waitFor({ timeout: 90_000 });
  const [run] = (await whetstone.runs.list()).items;
  const improved = run?.prompts[1]?.number;
  expect(run?.result?.verdict).toBe("better");

  await link("Prompts");
  await link("support/triage");
  await page.getByRole("link", { name: `Version ${improved} candidate` }).click();
  await page.getByRole("heading", { name: `Version ${improved}` }).waitFor();
  await confirm("Promote", "Version 1", `Version ${improved}`);
  await see(`Version ${improved} is promoted`);
  expect(await production()).toBe(improved);

  const reply = await whetstone.execute("support/triage", { text: "My parcel is late" }, { user: "u1" });
  await whetstone.feedback(reply.id, { type: "USER_NEGATIVE", comment: "Wrong team" });
  await link("Its feedback");
  await see("Kinds of failure");
  await expectAccessible(page);
  await link("Review them");
  await see("My parcel is late");
  await expectAccessible(page);
  await page.keyboard.press("c");
  await page.keyboard.type("shipping");
  await page.keyboard.press("Control+Enter");
  await see("All done");
  await link("See the dataset");
  await page.getByRole("row", { name: "My parcel is late shipping" }).waitFor();
  await expectAccessible(page);

  await link("Prompts");
  await see("of 1 answer");
  await expectAccessible(page);
  await link("support/triage");
  await confirm("Roll back", `Version ${improved}`, "Version 1");
  await see(`Rolled back from version ${improved} to version 1`);
  expect(await production()).toBe(1);
  await link("Labels");
  await see("Rollback");
  await expectAccessible(page);
});
