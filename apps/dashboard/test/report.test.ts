import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { expectAccessible, markup, withBrowser } from "../../../tooling/testing/browser.js";
import { project } from "../../cli/test/cli.js";

const open = withBrowser();
const rows = Array.from({ length: 40 }, (_, at) => ({ text: `${markup} \u2028$& ${at}`, expected: "yes" }));
const files = { "old.txt": "Old {{text}}", "new.txt": `${markup} {{text}}`, "rows.json": JSON.stringify(rows) };

test("a report is one file that requests nothing, shows markup as text, and takes no HTML", async () => {
  const { run, folder } = await project(files, ({ messages }) =>
    messages[0]?.content.startsWith("Old") ? markup : "yes",
  );
  expect((await run("compare", "old.txt", "new.txt", "--data", "rows.json", "--report", "r.html")).code).toBe(0);
  const file = join(folder, "r.html");
  expect(readFileSync(file, "utf8")).toMatch(
    /content="default-src 'none'; script-src 'sha256-[^']+'; style-src 'sha256-/,
  );

  const page = await open("about:blank", { expectedErrors: /TrustedHTML/ });
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  await page.getByText("The candidate is better:").waitFor();
  const cells = page.getByRole("table", { name: "Rows" }).locator("tbody tr").first().locator(".text");
  await cells.first().waitFor();
  expect(await cells.allTextContents()).toEqual([rows[0]?.text, "yes", markup, "yes"]);
  expect(await page.locator(".diff .added").innerText()).toContain(markup);
  await page.getByRole("link", { name: "Broken 0" }).click();
  await page.getByText("No rows here").waitFor();
  await expectAccessible(page);
  await expect(page.evaluate("document.body.innerHTML = '<b>'")).rejects.toThrow("TrustedHTML");
  expect(requested).toEqual([pathToFileURL(file).href]);
});

test("a report's path is checked before any call, and improve says how to open its run", async () => {
  const { run, json, folder, server } = await project({ ...files, "p.html": "{{text}}" }, () => "yes");
  for (const path of ["r.pdf", "p.html"]) {
    expect((await run("eval", "p.html", "--data", "rows.json", "--report", path)).code).toBe(2);
  }
  expect(server.requests).toEqual([]);

  const { stdout } = await run(
    "improve",
    "old.txt",
    "--data",
    "rows.json",
    "--db",
    "my store.db",
    "--report",
    "r.html",
  );
  const { runs } = await json("runs", "list", "--db", "my store.db");
  expect(stdout).toMatch(new RegExp(`node \\S+whetstone.js serve --db 'my store.db'\\n.*/#/runs/${runs[0].id}\\n$`));
  expect(existsSync(join(folder, "r.html"))).toBe(true);
});
