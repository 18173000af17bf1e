import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { RunRows, StoredRun } from "@x/client";
import { built } from "./built.js";

/** With no `<` left, no text can close the element or open a comment in it. */
const dataBlock = (kind: string, value: unknown) =>
  `<script type="application/json" data-kind="${kind}">${JSON.stringify(value).replaceAll("<", "\\u003c")}</script>\n`;

const hashed = (text: string) => `'sha256-${hash("sha256", text, "base64")}'`;

/** A run's page as one HTML file, piece by piece. It may run only its own script, and may request nothing. */
export async function* reportPage(run: StoredRun, pages: AsyncIterable<RunRows>): AsyncGenerator<string> {
  const style = await readFile(built("report", "report.css"), "utf8");
  const script = (await readFile(built("report", "report.js"), "utf8")).replace(/<(?=\/script|!--)/gi, "\\x3c");
  const policy = [
    "default-src 'none'",
    `script-src ${hashed(script)}`,
    `style-src ${hashed(style)}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  yield `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Whetstone report</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<div id="root"></div>
<noscript>This report needs JavaScript. Save it, and open it in a browser.</noscript>
${dataBlock("run", run)}`;
  for await (const { items, missing } of pages) yield dataBlock("rows", { items, missing });
  yield `<script type="module">${script}</script>\n</body>\n</html>\n`;
}
