// The flags of runs. A suite of whetstone.yaml has a key for each.
import type { Command } from "commander";
import { collect, fraction, maxCost, wholeNumber, withModelFlags } from "./flags.js";

export const dataHelp = "the rows: CSV, TSV, JSON, JSONL, XLSX, Parquet or YAML, or dataset:NAME";

/** How answers are scored and reported. */
export function withScoringFlags(command: Command): Command {
  return command
    .option("--data <file>", dataHelp)
    .option("--expected <column>", "the answer column (default: expected)")
    .option("--group <column>", "rows with the same value here are related, and stay together")
    .option(
      "--scorer <scorer>",
      "how an answer is scored, perhaps after NAME=; may be repeated (default: the data's assertions, else exact)",
      collect,
    )
    .option("--primary <name>", "the score that decides (default: the last scorer's)")
    .option("--embedder <embedder>", "openai:NAME, local:NAME or none, for scoring and choosing examples by meaning")
    .option("--judge-model <model>", "the model that scorers consult (default: the run's model)")
    .option("--allow-code", "let the JavaScript and Python in promptfoo's files run, with your rights")
    .option("--out <file>", "write a report: .csv, .json, .xml (JUnit) or .md; may be repeated", collect)
    .option("--report <file>", "write the run's dashboard page as one .html file")
    .option(
      "--fail-on <conditions>",
      "exit with 1 on errors or below:SCORE; for a verdict also worse, not-better or not-within-margin; NAME= before one names a score",
      collect,
    )
    .option("--budget <calls>", "the most model calls of the whole run", wholeNumber(0))
    .addOption(maxCost());
}

export function withDataFlags(command: Command, severalModels = false): Command {
  return withModelFlags(withScoringFlags(command), severalModels)
    .option("--task <file>", "a .ts, .js or .py file whose function answers a row with your own pipeline")
    .option("--task-command <command>", "a program in any language that answers rows as JSON lines")
    .option("--repeat <n>", "answer each row this often, and average its scores (default: 1)", wholeNumber(1, 100))
    .option(
      "--max-steps <n>",
      "the most replies with tool calls on a row that has tool_results (default: 5)",
      wholeNumber(1, 100),
    )
    .option("--seed <n>", "another seed draws new answers and candidates (default: 0)", wholeNumber(0));
}

/** What a verdict has to show. */
export function withVerdictFlags(command: Command): Command {
  return command
    .option("--margin <loss>", "also test for no worse than this, such as 0.02 for two points", fraction)
    .option("--keep <name>", "a score that must not get worse; may be repeated", collect)
    .option("--by <column>", "also check each value or tag in this column for a loss; may be repeated", collect);
}

export function withCandidateFlags(command: Command): Command {
  return command
    .option("--candidate-model <model>", "the model that the candidate runs on (default: the baseline's)")
    .option("--candidate-base-url <url>", "that model's server (default: the baseline's)");
}

export function withSearchFlags(command: Command): Command {
  return command
    .option("--holdout <file>", "rows for the proof alone (default: about 40% of the data)")
    .option("--optimizer <names>", "one optimiser, or several to run in turn, with commas between (default: auto)")
    .option("--criteria <text>", "what a good answer is like, for prefpo and for rows without answers")
    .option("--traces <file>", "recorded runs as JSONL, for cot-distillation")
    .option("--rewriter-model <model>", "the model that writes prompts (default: the run's model)")
    .option("--max-length <characters>", "the longest that a candidate's own text may be", wholeNumber(1))
    .option("--target <score>", "stop searching at this validation score", fraction)
    .option("--patience <n>", "stop searching after this many candidates in a row that were no better", wholeNumber(1))
    .option("--proof <kind>", "full, or sequential to stop once the verdict is settled (default: full)")
    .option("--dry-run", "print the calls and cost to expect, and run nothing")
    .option("--name <name>", "the name to store a file's versions under (default: its name key, else the file's name)")
    .option("--promote", "move production to the candidate if the verdict is better, or it is within a --margin")
    .option("--write", "on the same terms, put the candidate into the prompts' own files");
}
