import type { Command } from "commander";
import type { Define } from "./define.js";
import { collect, fraction, wholeNumber } from "./flags.js";

const scopeHelp = "a stored name for all its versions, or name@label, name@number or name@id for one";
const timeHelp = "a date such as 2026-03-01, or an age such as 30d, 12h or 15m";

export function defineFeedbackCommands(program: Command, define: Define): void {
  const feedback = program.command("feedback").description("record, study, export and delete feedback");
  const sub: Define = (name, description, load) => define(name, description, load, feedback);
  const ranged = (command: Command, prompt = "[prompt]") =>
    command
      .argument(prompt, scopeHelp)
      .option("--since <time>", `from this time on: ${timeHelp}`)
      .option("--until <time>", "before this time");
  const typed = (command: Command) => ranged(command).option("--type <type>", "only feedback of this type");
  const examples = ["--examples", "also delete feedback that versions show as examples, which changes them"] as const;

  sub("add", "record feedback on a version or an execution", () => import("./commands/feedback/add.js"))
    .argument("[prompt]", "a stored name, name@label, name@number or name@id")
    .option("--execution <id>", "the execution that it is about, in place of a prompt")
    .requiredOption("--type <type>", "one of the ten types, such as USER_POSITIVE or USER_NEGATIVE")
    .option("--severity <0..1>", "how bad it is (default: 0 for USER_POSITIVE, else 0.5)", fraction)
    .option("--score <0..1>", "the user's satisfaction", fraction)
    .option("--var <name=value>", "a variable's value in the input", collect)
    .option("--output <text>", "the answer that was given")
    .option("--correction <text>", "the answer that should have been given")
    .option("--comment <text>", "what was wrong, or right")
    .option("--user <id>", "who gave it; needed to erase it later")
    .option("--id <id>", "its own id, so that adding it again changes nothing");

  typed(sub("list", "list feedback, the newest first", () => import("./commands/feedback/list.js")))
    .option("--limit <n>", "the size of a page (default: 50)", wholeNumber(1))
    .option("--cursor <cursor>", "go on from the page before");

  typed(sub("stats", "count feedback by type", () => import("./commands/feedback/stats.js")))
    .option("--outliers", "also list the records whose severity is far from the mean")
    .option("--z <n>", "how far, in standard deviations; implies --outliers (default: 3)");

  typed(sub("patterns", "show the failures that recur", () => import("./commands/feedback/patterns.js")))
    .option("--min-count <n>", "the fewest occurrences (default: 3)", wholeNumber(1))
    .option("--limit <n>", "the most patterns (default: 20)", wholeNumber(1));

  ranged(sub("performance", "measure each version's executions", () => import("./commands/feedback/performance.js")))
    .option("--window <n>", "how many of each version's latest executions (default: 1000)", wholeNumber(1))
    .option("--min-success <0..1>", "a version surely below this underperforms (default: 0.8)", fraction)
    .option("--min-satisfaction <0..1>", "the same for satisfaction (default: not judged)", fraction)
    .option("--min-executions <n>", "judge no version on fewer (default: 30)", wholeNumber(1));

  ranged(
    sub("export", "write corrections and approved answers as rows", () => import("./commands/feedback/export.js")),
    "<prompt>",
  )
    .requiredOption("--out <file>", "a .jsonl, .csv or .json file to create")
    .option("--expected <column>", "what to call the answer column (default: expected)");

  sub("prune", "delete old feedback and executions", () => import("./commands/feedback/prune.js"))
    .argument("[prompt]", scopeHelp)
    .requiredOption("--until <time>", `delete what is older: ${timeHelp}`)
    .option(...examples);

  sub("clear", "delete a prompt's feedback and executions", () => import("./commands/feedback/clear.js"))
    .argument("<prompt>", scopeHelp)
    .option(...examples);

  sub("erase", "delete all that came from one user", () => import("./commands/feedback/erase.js")).argument("<user>");
}
