import { Command } from "commander";
import { version } from "../package.json";
import type { Load } from "./define.js";
import { defineFeedbackCommands } from "./feedback-commands.js";
import { collect, fraction, maxCost, wholeNumber, withDataFlags, withModelFlags } from "./flags.js";
import { withoutSecrets } from "./print/secrets.js";
import { printable } from "./print/text.js";
import { defineRegistryCommands } from "./registry-commands.js";
import { refuseRepeatedFlags } from "./repeated-flags.js";
import { defineRolloutCommands } from "./rollout-commands.js";
import { defineServerCommands } from "./server-commands.js";
import { defineStoreCommands } from "./store-commands.js";
import { defineSyncCommands } from "./sync-commands.js";
import { defineWorkerCommands } from "./worker-commands.js";

const sliceHelp = "also check each value or tag in this column for a loss; may be repeated";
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
      const { json, text, failure, ended } = await run(...([...command.processedArgs, flags] as never[]));
      process.stdout.write(`${flags.json ? JSON.stringify(json) : printable(text, { colours: true })}\n`);
      if (ended) setExitCode(await ended);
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
    .option("--model <model>", "the model whose variant to show (default: WHETSTONE_MODEL, else a small local model)")
    .option("--explain", "say which variant gave each part")
    .option("--base-url <url>", "the server of a hosted embedder, where the prompt uses one");

  withDataFlags(define("eval", "score a prompt on every row", () => import("./commands/eval.js")))
    .argument("<prompt>", promptHelp)
    .option("--by <column>", "also give the score for each value or tag in this column");

  withDataFlags(
    define("compare", "test whether the second prompt beats the first", () => import("./commands/compare.js")),
  )
    .argument("<baseline>", promptHelp)
    .argument("<candidate>", promptHelp)
    .option("--margin <loss>", "also test for no worse than this, such as 0.02 for two points", fraction)
    .option("--candidate-model <model>", "the model that the candidate runs on (default: the baseline's)")
    .option("--candidate-base-url <url>", "that model's server (default: the baseline's)")
    .option("--by <column>", sliceHelp, collect);

  withDataFlags(
    define("improve", "find a better prompt and test it on unseen rows", () => import("./commands/improve.js")),
  )
    .argument("<prompt>", promptHelp)
    .option("--holdout <file>", "rows for the proof alone (default: about 40% of the data)")
    .option("--optimizer <names>", "one optimiser, or several to run in turn, with commas between (default: auto)")
    .option("--criteria <text>", "what a good answer is like, for prefpo and for rows without answers")
    .option("--traces <file>", "recorded runs as JSONL, for cot-distillation")
    .option("--rewriter-model <model>", "the model that writes prompts (default: the run's model)")
    .option("--max-length <characters>", "the longest that a candidate's own text may be", wholeNumber(1))
    .option("--target <score>", "stop searching at this validation score", fraction)
    .option("--patience <n>", "stop searching after this many candidates in a row that were no better", wholeNumber(1))
    .option("--margin <loss>", "also test for no worse than this, such as 0.05; --promote then accepts that", fraction)
    .option("--by <column>", sliceHelp, collect)
    .option("--dry-run", "print the calls and cost to expect, and run nothing")
    .option("--name <name>", "the name to store a file's versions under (default: its name key, else the file's name)")
    .option("--promote", "move production to the candidate if the verdict is better");

  withModelFlags(define("examples", "have a model draft rows for a prompt", () => import("./commands/examples.js")))
    .argument("<prompt>", promptHelp)
    .requiredOption("--out <file>", "a new .csv, .jsonl or .json file")
    .option("--count <n>", "how many rows", wholeNumber(1, 10_000), 50)
    .option("--labels <labels>", "the possible answers, with commas between")
    .option("--budget <calls>", "the most model calls (default: about one for every four rows)", wholeNumber(1))
    .addOption(maxCost())
    .option("--seed <n>", "another seed drafts other rows (default: 0)", wholeNumber(0));

  withModelFlags(
    define(
      "check-judge",
      "measure how far a judge agrees with labelled answers",
      () => import("./commands/check-judge.js"),
    ),
  )
    .requiredOption("--data <file>", "recorded answers, each labelled pass or fail")
    .requiredOption("--scorer <scorer>", "the judge to check, such as rubric:TEXT")
    .option("--output <column>", "the answers to grade (default: output)")
    .option("--label <column>", "their labels (default: label)")
    .option("--input <column>", "a column that the answers reply to; may repeat (default: input)", collect)
    .option("--expected <column>", "reference answers (default: expected)")
    .option("--threshold <score>", "the lowest score that passes (default: 0.5)", Number)
    .option("--embedder <embedder>", "openai:NAME or local:NAME, for scoring by meaning")
    .option("--budget <calls>", "the most model calls of the whole run", wholeNumber(0))
    .addOption(maxCost());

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
    .option("--source <source>", "prompt, response or chunk (default: prompt)")
    .option("--fail-on <condition>", "injection: exit with 1 if anything is flagged");

  refuseRepeatedFlags(program);
  return program;
}
