import { scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { expectAccessible, servedWhetstone, withBrowser } from "../../../tooling/testing/browser.js";

const open = withBrowser();
const model = scriptedModel(() => "yes");

test("the page comes under a strict policy, with no inline script, and only its own files are served", async () => {
  const { url } = await servedWhetstone({ model });
  const response = await fetch(url);
  const policy = response.headers.get("content-security-policy");
  expect(policy).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';.*frame-ancestors 'none'/);
  expect(policy).not.toContain("unsafe");
  expect(await response.text()).not.toMatch(/<script(?![^>]* src="\.\/assets\/)|<style|https?:/);
  for (const path of ["/assets/..%2Findex.html", "/assets/none.js"]) expect((await fetch(url + path)).status).toBe(404);
});

test("the keyboard leads through empty views, and back, reload and the theme hold", async () => {
  const { url } = await servedWhetstone({ model });
  const page = await open(`${url}/#/runs`);
  await page.getByText("No runs yet").waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.getByText("There is no prompt to run").waitFor();
  await expectAccessible(page);
  await page.goBack();
  await page.getByRole("link", { name: "Rollouts" }).click();
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await page.reload();
  await page.getByText("No rollouts yet").waitFor();
  expect(await page.evaluate(() => getComputedStyle(document.body).colorScheme)).toBe("dark");
  await page.goto(`${url}/#/%E0%A4%A`);
  await page.getByText("There is no such page").waitFor();
});

test("a server with keys asks for one, says what a key may not do, and notices a revoked one", async () => {
  const { url, whetstone } = await servedWhetstone({ model });
  const create = (scope: "read" | "record" | "admin") => whetstone.keys.create({ name: scope, scopes: [scope] });
  const [record, read, admin] = [await create("record"), await create("read"), await create("admin")];
  const page = await open(`${url}/#/runs/new`, { expectedErrors: /status of 401/ });
  async function signIn(key: string, shown: string) {
    await page.getByLabel("Key").fill(key);
    await page.keyboard.press("Enter");
    await page.getByText(shown).waitFor();
  }
  const signOut = () => page.getByRole("button", { name: "Sign out" }).click();

  await signIn("wsk_wrong", "does not know this key");
  await expectAccessible(page);
  await signIn(record.secret, "Your key may not see the dashboard");
  await signOut();
  await signIn(read.secret, "Your key may not start a run");
  await signOut();
  await signIn(admin.secret, "There is no prompt to run");
  await page.reload();
  await page.getByText("There is no prompt to run").waitFor();
  expect(await page.evaluate(() => localStorage.length)).toBe(0);

  await whetstone.keys.revoke(admin.id);
  await expect
    .poll(
      () =>
        fetch(`${url}/v1/me`, { headers: { authorization: `Bearer ${admin.secret}` } }).then(({ status }) => status),
      { timeout: 20_000 },
    )
    .toBe(401);
  await page.getByRole("link", { name: "Rollouts" }).click();
  await page.getByText("may have been revoked").waitFor();
});

test("a server that is away is said to be, and can be tried again", async () => {
  const { url } = await servedWhetstone({ model });
  const page = await open(`${url}/#/rollouts`, { expectedErrors: /ERR_INTERNET_DISCONNECTED/ });
  await page.getByText("No rollouts yet").waitFor();
  await page.context().setOffline(true);
  await page.getByRole("link", { name: "Runs", exact: true }).click();
  await page.getByText("Check that it is running").waitFor();
  await page.context().setOffline(false);
  await page.getByRole("button", { name: "Try again" }).click();
  await page.getByText("No runs yet").waitFor();
});
