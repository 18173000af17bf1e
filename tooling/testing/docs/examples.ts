import { existsSync } from "node:fs";
import { type TestContext, test } from "vitest";
import { hasPostgres, noPostgres, startPostgres } from "../postgres.js";
import { blocksOf, pagesWithExamples, read } from "./pages.js";
import { promisedBy, python } from "./programs.js";
import { startReader } from "./reader.js";
import { setups } from "./setups/index.js";

const postgresUrl = "postgres://USER:PASSWORD@HOST:5432/app";

test.concurrent.for(pagesWithExamples)("the examples of %s run", async (page, context) => {
  const { files = {}, before, given, after, prints = [] } = setups[page.replace("apps/docs/", "")] ?? {};
  let text = read(page);
  if (text.includes("```python") && !existsSync(python)) {
    skip(context, "Python is absent; tooling/scripts/install-python.sh installs it.");
  }
  if (text.includes(postgresUrl)) text = text.replaceAll(postgresUrl, await newDatabase(context));

  const reader = await startReader(context);
  const shell = (code?: string) => (code ? reader.run({ language: "sh", code, line: 1 }, `The set-up of ${page}`) : "");
  for (const [name, content] of Object.entries(files)) reader.save(name, content);
  await shell(before);

  let all = "";
  for (const block of blocksOf(text).filter(({ notRun }) => !notRun)) {
    if (block.file) {
      reader.save(block.file, block.code);
      continue;
    }
    const where = `${page}:${block.line}`;
    const printed = await reader.run(block, where, given);
    for (const line of promisedBy(block)) context.expect(printed, where).toContain(line);
    all += printed;
  }
  all += await shell(after);
  for (const words of prints) context.expect(all, page).toContain(words);
});

function skip(context: TestContext, reason: string): void {
  if (process.env.CI) throw new Error(reason);
  context.skip(reason);
}

async function newDatabase(context: TestContext): Promise<string> {
  if (!hasPostgres) skip(context, noPostgres);
  const postgres = await startPostgres({ fsync: false });
  context.onTestFinished(() => postgres.stop());
  return postgres.newDatabase();
}
