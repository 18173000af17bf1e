import type { Define } from "./define.js";

export function defineStoreCommands(define: Define): void {
  define("export", "write the whole store to one file", () => import("./commands/store/export.js"))
    .argument("<file>", "a new .jsonl file")
    .option("--overwrite", "replace an earlier export of that name");

  define("import", "add an export to the store: all or nothing", () => import("./commands/store/import.js")).argument(
    "<file>",
    "a file from whetstone export",
  );

  define("verify", "check every hash and reference in the store", () => import("./commands/store/verify.js"));
}
