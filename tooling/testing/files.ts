import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished, type TestContext } from "vitest";

/** A folder holding `files`, removed when the running test ends. */
export function tempFolder(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "whetstone-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** The path of a public test file. These are not in the repository: without it, the test is skipped and says why. */
export function publicData(context: TestContext, name: string): string {
  const folder = process.env.WHETSTONE_TEST_DATA ?? fileURLToPath(new URL("../../../shared/data", import.meta.url));
  const path = join(folder, name);
  if (!existsSync(path)) {
    const reason = `Public test data "${name}" is absent; set WHETSTONE_TEST_DATA to its folder.`;
    console.warn(reason);
    context.skip(reason);
  }
  return path;
}
