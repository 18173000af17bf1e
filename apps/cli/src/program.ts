import { Command } from "commander";
import { version } from "../package.json";
import { collect, withDataFlags } from "./flags.js";
import type { Outcome } from "./outcome.js";
import { printable } from "./print/text.js";

/** A command's module. `run` takes the arguments in order, then the flags. */
type Load = () => Promise<{ run: (...args: never[]) => Promise<Outcome> }>;

const promptHelp = "a prompt file, or a stored name, name@label, name@number or name@id";

/** Declares every command. Each one's code is loaded only when it runs, which keeps start-up short. */
export function createProgram(setExitCode: (code: number) => void): Command {
  const program = new Command("whetstone")
    .description("Find a better prompt, prove that it is better, and ship it with a way back.")
    .version(version)
    .option("--db <location>", "the store (default: WHETSTONE_DB, else .whetstone/whetstone.db)")
    .option("--json", "print one JSON object")
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  function define(name: string, description: string, load: Load): Command {
    const command = program.command(name).description(description);
    return command.action(async () => {
      const flags = command.optsWithGlobals();
      const { run } = await load();
      const { json, text, failure } = await run(...([...command.processedArgs, flags] as never[]));
      process.stdout.write(`${flags.json ? JSON.stringify(json) : printable(text, { colours: true })}\n`);
      if (!failure) return;
      process.stderr.write(`error: ${printable(failure)}\n`);
      setExitCode(1);
    });
  }

  define("init", "write an example prompt and dataset to start from", () => import("./commands/init.js")).argument(
    "[folder]",
    "where to write them",
    ".",
  );

  define("render", "show the messages that a prompt sends", () => import("./commands/render.js"))
    .argument("<prompt>", promptHelp)
    .option("--var <name=value>", "a variable's value", collect)
    .option("--base-url <url>", "the server of a hosted embedder, where the prompt uses one");

  withDataFlags(define("eval", "score a prompt on every row", () => import("./commands/eval.js"))).argument(
    "<prompt>",
    promptHelp,
  );

  withDataFlags(
    define("compare", "test whether the second prompt beats the first", () => import("./commands/compare.js")),
  )
    .argument("<baseline>", promptHelp)
    .argument("<candidate>", promptHelp);

  withDataFlags(
    define("improve", "find a better prompt and test it on unseen rows", () => import("./commands/improve.js")),
  )
    .argument("<prompt>", promptHelp)
    .option("--holdout <file>", "rows for the proof alone (default: about 40% of the data)")
    .option("--optimizer <names>", "one optimiser, or several to run in turn, with commas between (default: auto)")
    .option("--embedder <embedder>", "openai:NAME, local:NAME or none, for choosing examples by meaning")
    .option("--name <name>", "the name to store a file's versions under (default: the file's)")
    .option("--promote", "move production to the candidate if the verdict is better");

  define("commit", "store a prompt file as a new version", () => import("./commands/commit.js"))
    .argument("<file>")
    .option("--name <name>", "the prompt's name (default: the file's)")
    .option("-m, --message <text>", "what changed and why")
    .option("--author <name>", "who changed it");

  define("log", "list a prompt's versions, the newest first", () => import("./commands/log.js")).argument("<name>");

  define("diff", "show what differs between two prompts", () => import("./commands/diff.js"))
    .argument("<from>", promptHelp)
    .argument("<to>", promptHelp);

  define("promote", "move a label to a version", () => import("./commands/promote.js"))
    .argument("<version>", "a stored name, name@label, name@number or name@id")
    .option("--label <label>", "the label to move", "production")
    .option("--reason <text>", "why, for the label's history");

  define("rollback", "move a label back to where it was before", () => import("./commands/rollback.js"))
    .argument("<name>")
    .option("--label <label>", "the label to move", "production")
    .option("--reason <text>", "why, for the label's history");

  return program;
}
