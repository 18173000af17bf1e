// Takes a picture of each view of the built dashboard, on a desktop and a phone, in light and dark.
// Usage: screenshots.ts FOLDER [--db STORE] [--only REGEXP] [--window]
// With no store it makes one on a simulated model. A store with keys needs an admin's in WHETSTONE_KEY.
// --only is matched against the files' names, and --window takes the first screenful instead of the whole page.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { createWhetstone, type Whetstone } from "@x/integration";
import { startServer } from "@x/server";
import { launchChromium } from "../testing/chromium.js";
import { fillSampleStore } from "../testing/sample-store.js";

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { db: { type: "string" }, only: { type: "string", default: "" }, window: { type: "boolean" } },
});
const [folder] = positionals;
if (!folder) throw new Error("Name a folder for the pictures.");

/** The lists, and the newest run and rollout of each kind and state. */
async function viewsOf({ runs, rollouts, prompts }: Whetstone): Promise<Map<string, string>> {
  const views = new Map(["prompts", "runs", "feedback", "rollouts"].map((section) => [section, section]));
  views.set("new-run", "runs/new");
  const [prompt] = await prompts.list();
  views.set("new-prompt", "prompts?new=1");
  for (const view of ["review", "all", "dataset"]) views.set(`feedback-${view}`, `feedback/${view}`);
  for (const tab of ["versions", "compare", "playground", "edit", "labels"]) {
    if (prompt) views.set(`prompt-${tab}`, `prompts/${encodeURIComponent(prompt.name)}?tab=${tab}`);
  }
  for (const { id, kind, state, rowsPruned } of (await runs.list()).items.toReversed()) {
    const gap = (await runs.get(id)).erased ? "erased" : rowsPruned ? "pruned" : undefined;
    views.set(`run-${gap ?? (state === "done" ? kind : state)}`, `runs/${id}`);
    if (state === "done" && kind === "evaluate") views.set("run-matrix", `runs/${id}?labels=matrix&rows=errored`);
  }
  for (const { id, state } of (await rollouts.list()).items.toReversed())
    views.set(`rollout-${state}`, `rollouts/${id}`);
  return views;
}

const scratch = mkdtempSync(join(tmpdir(), "whetstone-"));
const db = values.db ?? join(scratch, "sample.db");
if (!values.db) await fillSampleStore(db);
const whetstone = await createWhetstone({ db });
const server = await startServer({ whetstone, port: 0 });
const locked = await createWhetstone({ db: ":memory:" });
await locked.keys.create({ name: "nobody", scopes: ["read"] });
const lockedServer = await startServer({ whetstone: locked, port: 0 });
const browser = await launchChromium();
try {
  const views = (await viewsOf(whetstone)).set("sign-in", "");
  for (const [device, width, height] of [
    ["desktop", 1280, 900],
    ["phone", 390, 844],
  ] as const) {
    for (const colorScheme of ["light", "dark"] as const) {
      const deviceScaleFactor = values.window ? 2 : 1;
      const page = await browser.newPage({ viewport: { width, height }, colorScheme, deviceScaleFactor });
      const key = process.env.WHETSTONE_KEY;
      if (key) await page.addInitScript(`sessionStorage.setItem("whetstone.key", ${JSON.stringify(key)})`);
      for (const [view, address] of views) {
        const path = join(folder, `${view}-${device}-${colorScheme}.png`);
        if (!new RegExp(values.only).test(basename(path))) continue;
        await page.goto("about:blank");
        await page.goto(`${(view === "sign-in" ? lockedServer : server).url}/#/${address}`);
        await page.waitForSelector("main:has(h1):not(:has(.skeleton))");
        await page.screenshot({ path, fullPage: !values.window, animations: "disabled" });
        console.log(path);
      }
    }
  }
} finally {
  await browser.close();
  for (const each of [server, lockedServer, whetstone, locked]) await each.close();
  rmSync(scratch, { recursive: true });
}
