import { Argument, type Command, Option } from "commander";
import type { Define } from "./define.js";
import { collect, fraction, maxCost, wholeNumber, withAlertFlags, withModelFlags } from "./flags.js";
import { dataHelp, withScoringFlags } from "./run-flags.js";

const embedderHelp = "openai:NAME, local:NAME or none, for scoring and choosing examples by meaning";

function paged(command: Command): Command {
  return command
    .option("--limit <n>", "how many to show", wholeNumber(1, 1000), 20)
    .option("--cursor <cursor>", "where the page before ended");
}

export function defineWorkerCommands(program: Command, define: Define): void {
  withModelFlags(
    withAlertFlags(
      define("worker", "take queued runs, check rollouts and improve prompts", () => import("./commands/worker.js")),
    ),
  )
    .option("--embedder <embedder>", embedderHelp)
    .option("--allow-model <model>", "a further model that versions may be served by; may be repeated", collect)
    .option("--once", "do all that is due, and exit")
    .option("--metrics-port <n>", "serve its metrics for Prometheus there, with no key", wholeNumber(1, 65_535))
    .option("--metrics-host <address>", "on this address (default: 127.0.0.1)")
    .option("--runs <n>", "runs under way at once (default: 2)", wholeNumber(1, 100))
    .option("--check-seconds <n>", "between checks of the rollouts (default: 30)", wholeNumber(1, 86_400))
    .option("--scan-seconds <n>", "between looks for prompts to improve (default: 300)", wholeNumber(1, 86_400));

  const runs = program.command("runs").description("see stored runs, and queue them for workers");
  paged(define("list", "list the runs, the newest first", () => import("./commands/runs/list.js"), runs)).argument(
    "[name]",
    "a stored prompt (default: all)",
  );
  define("show", "show a run's result", () => import("./commands/runs/show.js"), runs).argument("<id>", "the run's id");
  paged(define("rows", "show a run's rows", () => import("./commands/runs/rows.js"), runs))
    .argument("<id>", "the run's id")
    .addOption(
      new Option("--outcome <outcome>", "only such rows").choices([
        "passed",
        "failed",
        "fixed",
        "broken",
        "same",
        "errored",
      ]),
    );
  define(
    "compare",
    "say what differs between two runs, and which rows moved",
    () => import("./commands/runs/compare.js"),
    runs,
  )
    .argument("<before>", "a run's id")
    .argument("<after>", "another's");
  withModelFlags(
    withScoringFlags(
      define(
        "rescore",
        "score a run's stored answers again, as a new run",
        () => import("./commands/runs/rescore.js"),
        runs,
      ),
    ),
  )
    .argument("<id>", "the run's id")
    .option("--by <column>", "also give the score for each value or tag in this column")
    .option("--margin <loss>", "for a run that compared: also test for no worse than this", fraction);
  define("cancel", "stop a run, in whichever process", () => import("./commands/runs/cancel.js"), runs).argument(
    "<id>",
    "the run's id",
  );

  withModelFlags(define("start", "queue a run for the workers", () => import("./commands/runs/start.js"), runs))
    .addArgument(new Argument("<kind>", "what to run").choices(["eval", "compare", "improve"]))
    .argument("<prompt>", "a stored name, name@label, name@number or name@id")
    .argument("[candidate]", "for compare, the prompt to test against the first")
    .option("--data <file>", dataHelp)
    .addOption(new Option("--feedback", "take the rows from the prompt's feedback").conflicts("data"))
    .option("--expected <column>", "the answer column (default: expected)")
    .option("--group <column>", "rows with the same value here are related, and stay together")
    .option(
      "--scorer <scorer>",
      "any that needs no file; may be repeated (default: the data's assertions, else exact)",
      collect,
    )
    .option("--primary <name>", "the score that decides (default: the last scorer's)")
    .option("--repeat <n>", "answer each row this often (default: 1)", wholeNumber(1, 100))
    .option("--max-steps <n>", "the most replies with tool calls on a row (default: 5)", wholeNumber(1, 100))
    .option("--keep <name>", "for compare and improve: a score that must not get worse; may be repeated", collect)
    .option("--embedder <embedder>", embedderHelp)
    .option("--budget <calls>", "the most model calls of the whole run, on all workers", wholeNumber(0))
    .addOption(maxCost())
    .option("--seed <n>", "another seed draws new answers and candidates (default: 0)", wholeNumber(0))
    .option("--margin <loss>", "for compare and improve: also test for no worse than this", fraction)
    .option("--by <column>", "for compare and improve: check each value here for a loss; may be repeated", collect)
    .option("--holdout <file>", "for improve: rows for the proof alone")
    .option("--optimizer <names>", "for improve: one optimiser, or several with commas between")
    .option("--wait", "wait for its end, and show the result");

  paged(
    define(
      "decisions",
      "show what self-improvement decided, and why",
      () => import("./commands/runs/decisions.js"),
      runs,
    ),
  ).argument("[name]", "a stored prompt (default: all)");
}
