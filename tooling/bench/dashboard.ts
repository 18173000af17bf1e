// How long the built dashboard and report hold the browser's main thread, on a run of 100 rows and one of 10,000.
// Usage: dashboard.ts [rounds]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { scriptedModel } from "@x/core";
import { createWhetstone } from "@x/integration";
import { startServer } from "@x/server";
import type { Browser, Page } from "playwright-core";
import { launchChromium } from "../testing/chromium.js";
import { largeRun } from "../testing/large-run.js";

const rounds = Number(process.argv[2] ?? 3);
const sizes = [100, 10_000];

const shown = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor({ timeout: 120_000 });
const click = (page: Page, name: string) =>
  page.locator(`a:has-text("${name}"), button:has-text("${name}")`).last().click();
const steps: Record<string, (page: Page, address: string, size: number) => Promise<unknown>> = {
  open: (page, address) => page.goto(address).then(() => shown(page, /^1–20 of/)),
  "filter to the last row": (page) => click(page, "Errored").then(() => shown(page, "1–1 of 1")),
  "search every row": async (page, _, size) => {
    await click(page, `All ${size.toLocaleString("en")}`);
    await shown(page, /^1–20 of/);
    await page.fill("[type=search]", `<${size - 1}>`);
    await shown(page, "1–1 of 1");
    await page.fill("[type=search]", "");
    await shown(page, /^1–20 of/);
  },
  "export every row": (page) => Promise.all([page.waitForEvent("download"), click(page, "Export CSV")]),
};

interface TraceEvent {
  readonly name: string;
  readonly pid: number;
  readonly tid: number;
  /** Microseconds of the thread's CPU time. */
  readonly tdur?: number;
  readonly args?: { readonly name?: string };
}

/** The longest task of a page's main thread, in CPU milliseconds, which a busy machine does not stretch. */
async function longestTask(browser: Browser, page: Page, act: () => Promise<unknown>): Promise<number> {
  await browser.startTracing(page, { categories: ["toplevel"] });
  await act();
  await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
  const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
  const mains = new Set(
    events.flatMap(({ args, pid, tid }) => (args?.name === "CrRendererMain" ? `${pid} ${tid}` : [])),
  );
  const tasks = events.filter(({ name, pid, tid }) => name.endsWith("RunTask") && mains.has(`${pid} ${tid}`));
  if (tasks.length === 0) throw new Error("The trace holds no task.");
  return tasks.reduce((most, { tdur = 0 }) => Math.max(most, tdur), 0) / 1000;
}

const folder = mkdtempSync(join(tmpdir(), "whetstone-"));
const whetstone = await createWhetstone({ db: join(folder, "store.db"), model: scriptedModel(() => "") });
const server = await startServer({ whetstone, port: 0 });
const browser = await launchChromium();
const times = new Map<string, number[][]>();
try {
  for (const [column, size] of sizes.entries()) {
    const report = join(folder, `${size}.html`);
    const id = await largeRun(whetstone, size, report);
    const places = { server: `${server.url}/#/runs/${id}`, report: pathToFileURL(report).href };
    for (const [place, address] of Object.entries(places)) {
      for (let round = 0; round < rounds; round++) {
        const page = await browser.newPage();
        for (const [step, act] of Object.entries(steps)) {
          const row = times.get(`${place}: ${step}`) ?? sizes.map((): number[] => []);
          row[column]?.push(await longestTask(browser, page, () => act(page, address, size)));
          times.set(`${place}: ${step}`, row);
        }
        await page.close();
      }
    }
  }
} finally {
  await browser.close();
  await server.close();
  await whetstone.close();
  rmSync(folder, { recursive: true });
}

const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
console.log("| Longest task | 100 rows | 10,000 rows |\n|---|---|---|");
for (const [work, row] of times)
  console.log(`| ${work} | ${row.map((each) => `${median(each).toFixed(0)} ms`).join(" | ")} |`);
