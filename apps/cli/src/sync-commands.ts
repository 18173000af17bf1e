import type { Define } from "./define.js";
import { collect } from "./flags.js";

export function defineSyncCommands(define: Define): void {
  const overFolder = (name: "push" | "pull" | "status", description: string) =>
    define(name, description, async () => ({ run: (await import("./commands/sync/folder.js"))[name] }))
      .argument("[folder]", "the folder of prompt files", "prompts")
      .option("--name <name>", "only this prompt; may be repeated", collect);

  overFolder("status", "compare a folder of prompt files with the store");
  overFolder("push", "commit what is new or newer in a folder")
    .option("-m, --message <text>", "what changed and why")
    .option("--author <name>", "who changed it")
    .option("--label <label>", "move this label for each prompt whose file has changed since the last push with it");
  overFolder("pull", "write what is new or newer in the store to a folder");

  define("types", "write TypeScript types for the stored prompts", () => import("./commands/sync/types.js"))
    .option("--out <file>", "where to write them", "whetstone-prompts.ts")
    .option("--label <label>", "describe the versions with this label (default: the heads of main)");
}
