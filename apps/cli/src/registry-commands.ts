import { Option } from "commander";
import type { Define } from "./define.js";
import { collect, wholeNumber } from "./flags.js";

const storedHelp = "a stored name, or name@ with a label, branch, number or id";
const promptHelp = `a prompt file, or ${storedHelp}`;

export function defineRegistryCommands(define: Define): void {
  define("commit", "store a prompt file as a new version", () => import("./commands/commit.js"))
    .argument("<file>")
    .option("--name <name>", "the prompt's name (default: its name key, else the file's name)")
    .option("-m, --message <text>", "what changed and why")
    .option("--author <name>", "who changed it")
    .option("--branch <branch>", "the branch to add to (default: main)")
    .option("--description <text>", "what the prompt is for")
    .option("--tag <tag>", "a tag; may repeat, and replaces the prompt's tags", collect);

  define("list", "list the stored prompts", () => import("./commands/list.js"))
    .argument("[prefix]", "the start of their names")
    .option("--search <text>", "only those with this in the name or description")
    .option("--tag <tag>", "only those with this tag; may repeat", collect)
    .option("--label <label>", "only those with this label")
    .option("--archived", "the archived ones instead");

  define("show", "show a version, its details and the prompts that include it", () => import("./commands/show.js"))
    .argument("<version>", storedHelp)
    .option("--raw", "print only the prompt, as a YAML file");

  define("log", "list a prompt's versions, the newest first", () => import("./commands/log.js"))
    .argument("<name>")
    .option("--branch <branch>", "only the versions that this branch leads to")
    .addOption(new Option("--label <label>", "the moves of this label instead").conflicts("branch"))
    .addOption(new Option("--moves", "the moves of all labels and branches instead").conflicts("branch"))
    .option("-n, --limit <count>", "only the newest so many", wholeNumber(1));

  define("diff", "show what differs between two prompts", () => import("./commands/diff.js"))
    .argument("<from>", promptHelp)
    .argument("<to>", promptHelp)
    .addOption(
      new Option("--by <unit>", "list each change; --json gives a patch").choices(["line", "word", "character"]),
    );

  define("branch", "list a prompt's branches, or make or delete one", () => import("./commands/branch.js"))
    .argument("<name>")
    .argument("[branch]")
    .option("--from <version>", "a branch, label, number or id to start at (default: main)")
    .addOption(new Option("--delete", "delete the branch; its versions stay").conflicts("from"))
    .option("--author <name>", "who did it");

  define("merge", "merge a branch or a version into a branch", () => import("./commands/merge.js"))
    .argument("<name>")
    .argument("<from>", "a branch, label, number or id")
    .option("--into <branch>", "the branch that moves (default: main)")
    .option("--ours <path>", "settle this conflict for the branch that moves; may repeat", collect)
    .option("--theirs <path>", "settle this conflict for what is merged; may repeat", collect)
    .addOption(new Option("--prefer <side>", "settle the other conflicts").choices(["ours", "theirs"]))
    .addOption(new Option("--file <file>", "the result, merged by hand").conflicts(["ours", "theirs", "prefer"]))
    .option("--expected <id>", "fail unless the branch is still at this version")
    .option("-m, --message <text>", "what changed and why")
    .option("--author <name>", "who merged it");

  define("rollback", "move a label back to where it was before", () => import("./commands/rollback.js"))
    .argument("<name>")
    .option("--label <label>", "the label to move", "production")
    .addOption(new Option("--branch <branch>", "commit earlier contents to this branch instead").conflicts("label"))
    .option("--to <version>", "a number, id or label to go back to")
    .option("--reason <text>", "why, for the history")
    .option("--author <name>", "who did it");

  define("archive", "hide a prompt and refuse changes to it; it is still served", () => import("./commands/archive.js"))
    .argument("<name>")
    .option("--restore", "bring it back");

  define("delete", "remove a prompt and all its versions for good", () => import("./commands/delete.js"))
    .argument("<name>")
    .option("--force", "even if it has labels or other prompts include it");
}
