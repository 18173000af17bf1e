import type { Define } from "./define.js";
import { collect, withModelFlags } from "./flags.js";

export function defineStoreCommands(define: Define): void {
  define("export", "write the whole store to one file", () => import("./commands/store/export.js"))
    .argument("<file>", "a new .jsonl file")
    .option("--overwrite", "replace an earlier export of that name");

  define("import", "add an export to the store: all or nothing", () => import("./commands/store/import.js")).argument(
    "<file>",
    "a file from whetstone export",
  );

  define("verify", "check every hash and reference in the store", () => import("./commands/store/verify.js"));

  define("cache", "show how large the cache of answers is", () => import("./commands/store/cache.js")).option(
    "--clear",
    "delete every answer in it",
  );

  define("config", "show the store's configuration, or change it", () => import("./commands/config.js")).option(
    "--set <section.field=value>",
    "JSON or plain text, and null for the default; may be repeated",
    collect,
  );

  withModelFlags(
    define("health", "check the store, its configuration and the model's setup", () => import("./commands/health.js")),
  );
}
