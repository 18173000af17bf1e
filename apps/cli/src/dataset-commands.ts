import { type Command, Option } from "commander";
import type { Define } from "./define.js";
import { collect, wholeNumber } from "./flags.js";

function withColumns(command: Command): Command {
  return command
    .option("--input <column>", "a column of inputs; may be repeated (default: all but the answer and ids)", collect)
    .option("--expected <column>", "the answer column (default: expected)");
}

export function defineDatasetCommands(program: Command, define: Define): void {
  const dataset = program
    .command("dataset")
    .description("keep named, versioned rows in the store, and check their answers");
  const [name, version] = ["the dataset's name", "a dataset's name, or name@number"];

  withColumns(
    define("add", "add the rows that are new, as one version", () => import("./commands/dataset/add.js"), dataset),
  )
    .argument("<name>", name)
    .argument("[file]", "a file of rows")
    .addOption(
      new Option("--feedback <prompt>", "take the rows from this stored prompt's feedback").conflicts("expected"),
    )
    .addOption(
      new Option(
        "--judgments <prompt>",
        "take the answers that people preferred in this prompt's blind tests",
      ).conflicts(["expected", "feedback"]),
    );
  define("list", "list the datasets", () => import("./commands/dataset/list.js"), dataset);
  define("show", "show a dataset's versions and rows", () => import("./commands/dataset/show.js"), dataset)
    .argument("<dataset>", version)
    .option("--from <row>", "the first row to show", wholeNumber(1), 1)
    .option("--limit <n>", "how many rows to show", wholeNumber(1, 1000), 20);
  define(
    "correct",
    "give cells of a row new values, as one version",
    () => import("./commands/dataset/correct.js"),
    dataset,
  )
    .argument("<name>", name)
    .argument("<row>", "the row's number", wholeNumber(1))
    .requiredOption("--set <column=value>", "a cell's new value; may be repeated", collect);
  define("remove", "take rows out, as one version", () => import("./commands/dataset/remove.js"), dataset)
    .argument("<name>", name)
    .argument("<rows...>", "their numbers", (text: string, earlier: number[] = []) => [
      ...earlier,
      wholeNumber(1)(text),
    ]);
  define("export", "write a version to a file", () => import("./commands/dataset/export.js"), dataset)
    .argument("<dataset>", version)
    .requiredOption("--out <file>", "a new .jsonl, .csv or .json file");
  withColumns(
    define(
      "check",
      "find conflicting answers, typos in labels and likely mislabelled rows",
      () => import("./commands/dataset/check.js"),
      dataset,
    ),
  )
    .argument("<data>", `a file of rows, or ${version}`)
    .option("--limit <n>", "how many suspect rows to list", wholeNumber(1, 100_000), 20);
  define(
    "delete",
    "delete a dataset with all its versions",
    () => import("./commands/dataset/delete.js"),
    dataset,
  ).argument("<name>", name);
}
