import { Command } from "commander";
import { version } from "../package.json";
import { defineDatasetCommands } from "./dataset-commands.js";
import type { Load } from "./define.js";
import { defineFeedbackCommands } from "./feedback-commands.js";
import { collect, maxCost, wholeNumber, withModelFlags } from "./flags.js";
import { arrangeHelp } from "./help.js";
import { defineJudgingCommands } from "./judging-commands.js";
import { printOutcome } from "./print/outcome.js";
import { withoutSecrets } from "./print/secrets.js";
import { defineRegistryCommands } from "./registry-commands.js";
import { refuseRepeatedFlags } from "./repeated-flags.js";
import { defineRolloutCommands } from "./rollout-commands.js";
import { withCandidateFlags, withDataFlags, withSearchFlags, withVerdictFlags } from "./run-flags.js";
import { defineServerCommands } from "./server-commands.js";
import { defineStoreCommands } from "./store-commands.js";
import { defineSyncCommands } from "./sync-commands.js";
import { defineWorkerCommands } from "./worker-commands.js";

const suiteHelp = "take the prompts and flags that are not given from this suite of whetstone.yaml";
const promptHelp = "a prompt file, or a stored name, name@label, name@number or name@id";

/** Declares every command. Each one's code is loaded only when it runs, which keeps start-up short. */
export function createProgram(setExitCode: (code: number) => void): Command {
  const program = new Command("whetstone")
    .description("Find a better prompt, prove that it is better, and ship it with a way back.")
    .version(version)
    .option("--db <location>", "a SQLite file or postgres:// URL (default: WHETSTONE_DB, else .whetstone/whetstone.db)")
    .option("--json", "print one JSON object")
    .configureOutput({ outputError: (text, write) => write(withoutSecrets(text)) })
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  function define(name: string, description: string, load: Load, parent = program): Command {
    const command = parent.command(name).description(description);
    return command.action(async () => {
      const flags = command.optsWithGlobals();
      const { run } = await load();
      const outcome = await run(...([...command.processedArgs, flags] as never[]));
      printOutcome(outcome, flags.json);
      if (outcome.ended) setExitCode(await outcome.ended);
      if (outcome.failure) setExitCode(1);
    });
  }

  define(
    "init",
    "write an example prompt, rows and project file to start from",
    () => import("./commands/init.js"),
  ).argument("[folder]", "where to write them", ".");

  define("render", "show the messages that a prompt sends", () => import("./commands/render.js"))
    .argument("<prompt>", promptHelp)
    .option("--var <name=value>", "a variable's value", collect)
    .option("--model <model>", "the model whose variant to show (default: WHETSTONE_MODEL, else a small local model)")
    .option("--explain", "say which variant gave each part")
    .option("--base-url <url>", "the server of a hosted embedder, where the prompt uses one");

  withDataFlags(define("eval", "score a prompt on every row", () => import("./commands/eval.js")))
    .argument("[prompt]", promptHelp)
    .option("--by <column>", "also give the score for each value or tag in this column")
    .option("--suite <name>", suiteHelp);

  const compare = define(
    "compare",
    "test whether the second prompt beats the first, or rank more prompts and models",
    () => import("./commands/compare.js"),
  );
  withCandidateFlags(withVerdictFlags(withDataFlags(compare, true)))
    .argument("[prompts...]", `each ${promptHelp}`)
    .option("--suite <name>", suiteHelp);

  const improve = define(
    "improve",
    "find a better prompt and test it on unseen rows",
    () => import("./commands/improve.js"),
  );
  withSearchFlags(withCandidateFlags(withVerdictFlags(withDataFlags(improve))))
    .argument("[prompts...]", `${promptHelp}; several are the parts of one task`)
    .option(
      "--inputs <file>",
      "inputs without answers, or executions:NAME: all rows go to the search, and people judge these",
    )
    .option("--suite <name>", suiteHelp);

  const test = define(
    "test",
    "run the suites of whetstone.yaml, or a promptfoo configuration",
    () => import("./commands/test.js"),
  );
  withVerdictFlags(withDataFlags(test, true))
    .argument(
      "[suites...]",
      "names of suites, another project file, or promptfoo's configurations (default: every suite)",
    )
    .option("--watch", "run again whenever a file changes")
    .option("--dry-run", "check the input and count the calls, and run nothing");

  withModelFlags(define("examples", "have a model draft rows for a prompt", () => import("./commands/examples.js")))
    .argument("<prompt>", promptHelp)
    .requiredOption("--out <file>", "a new .csv, .jsonl or .json file")
    .option("--count <n>", "how many rows", wholeNumber(1, 10_000), 50)
    .option("--labels <labels>", "the possible answers, with commas between")
    .option("--budget <calls>", "the most model calls (default: about one for every four rows)", wholeNumber(1))
    .addOption(maxCost())
    .option("--seed <n>", "another seed drafts other rows (default: 0)", wholeNumber(0));

  defineJudgingCommands(define);
  defineDatasetCommands(program, define);
  defineRegistryCommands(define);
  defineSyncCommands(define);

  define("promote", "move a label to a version", () => import("./commands/promote.js"))
    .argument("<version>", "a stored name, name@label, name@number or name@id")
    .option("--label <label>", "the label to move", "production")
    .option("--reason <text>", "why, for the label's history");

  defineRolloutCommands(program, define);

  defineFeedbackCommands(program, define);

  defineWorkerCommands(program, define);

  defineServerCommands(program, define);

  defineStoreCommands(define);

  define("scan", "check a text for prompt injection", () => import("./commands/scan.js"))
    .argument("<file>", "a text file, or - for standard input")
    .option("--lines", "check each line by itself")
    .option("--pattern <regex>", "a pattern of your own, beside those of screening.patterns; may be repeated", collect)
    .option("--source <source>", "prompt, response or chunk (default: prompt)")
    .option("--fail-on <condition>", "injection: exit with 1 if anything is flagged");

  refuseRepeatedFlags(program);
  arrangeHelp(program);
  return program;
}
