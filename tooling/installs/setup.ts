import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { pack } from "../packaging/pack.js";
import { offerPrebuiltSqlite } from "../packaging/prebuilt-sqlite.js";
import { packages, suite } from "../packaging/workspace.js";

declare module "vitest" {
  interface ProvidedContext {
    tarballs: string;
    prebuilt: Record<string, string>;
  }
}

export default function setup(project: TestProject): () => void {
  const folder = mkdtempSync(join(tmpdir(), "whetstone-tarballs-"));
  pack([...packages, suite], folder);
  project.provide("tarballs", folder);
  project.provide("prebuilt", offerPrebuiltSqlite(folder));
  return () => rmSync(folder, { recursive: true });
}
