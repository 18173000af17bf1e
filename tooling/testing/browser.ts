// For tests that drive the built dashboard in Chromium, against the real server.
import { join } from "node:path";
import { createWhetstone, type WhetstoneOptions } from "@x/integration";
import { startServer } from "@x/server";
import axe from "axe-core";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeEach, expect, onTestFinished } from "vitest";
import { findChromium, launchChromium, noChromium } from "./chromium.js";
import { tempFolder } from "./files.js";

/** Runs if it is ever taken for markup, and ends any script element or comment that it is put in. */
export const markup = `</script><!--<script><img src=x onerror="console.error('ran')"><b>مرحبا</b>`;

export const phone: BrowserContextOptions = { viewport: { width: 375, height: 760 } };

/** A server on a new store, until the test ends. Start its worker where runs are queued. */
export async function servedWhetstone(options: WhetstoneOptions) {
  const whetstone = await createWhetstone({ db: join(tempFolder(), "store.db"), embedder: "none", ...options });
  const server = await startServer({ whetstone, port: 0 });
  onTestFinished(async () => {
    await server.close({ graceMs: 0 });
    await whetstone.close();
  });
  return { whetstone, server, url: server.url };
}

interface OpenOptions extends BrowserContextOptions {
  /** The console errors that the test provokes. Chromium logs one for each refused request: `/status of 400/`. */
  readonly expectedErrors?: RegExp;
}

/**
 * Call it once in a test file. Without Chromium the file's tests are skipped and say so, or in CI fail.
 * @returns Opens an address in a new profile. Any error in that page's console fails the test.
 */
export function withBrowser(): (url: string, options?: OpenOptions) => Promise<Page> {
  let launched: Promise<Browser> | undefined;
  beforeEach(({ skip }) => {
    if (findChromium()) return;
    if (process.env.CI) throw new Error(noChromium);
    console.warn(noChromium);
    skip(noChromium);
  });
  afterAll(async () => (await launched)?.close());

  return async (url, { expectedErrors, ...options } = {}) => {
    launched ??= launchChromium();
    const context = await (await launched).newContext({ reducedMotion: "reduce", ...options });
    const errors: string[] = [];
    context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    context.on("weberror", (thrown) => errors.push(String(thrown.error())));
    onTestFinished(async () => {
      await context.close();
      expect(errors.filter((error) => !expectedErrors?.test(error))).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(url);
    return page;
  };
}

/** Fails on a serious or critical finding of axe, in light or in dark, and on a page wider than its window. */
export async function expectAccessible(page: Page): Promise<void> {
  await page.locator(".skeleton").first().waitFor({ state: "detached" });
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(`${axe.source};0`);
  // The theme changes only colours.
  for (const [colorScheme, runOnly] of [["dark", ["color-contrast", "link-in-text-block"]], ["light"]] as const) {
    await page.emulateMedia({ colorScheme });
    const options = JSON.stringify({ runOnly, preload: false, resultTypes: ["violations"] });
    const found = await page.evaluate<axe.Result[]>(`axe.run(${options}).then((result) => result.violations)`);
    const grave = found.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(
      grave.map(({ id, nodes }) => `${colorScheme}: ${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`),
    ).toEqual([]);
  }
  expect(await page.evaluate("document.documentElement.scrollWidth - innerWidth")).toBeLessThanOrEqual(0);
}
