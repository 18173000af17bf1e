import { Option } from "commander";
import type { Define } from "./define.js";
import { collect, fraction, maxCost, wholeNumber, withModelFlags } from "./flags.js";

export function defineJudgingCommands(define: Define): void {
  const judge = define(
    "judge",
    "have people choose between two prompts' answers, only where they differ",
    () => import("./commands/judge.js"),
  );
  withModelFlags(judge)
    .argument(
      "[baseline]",
      "a prompt file or stored version; or alone, the id of a test to go on with (default: list them)",
    )
    .argument("[candidate]", "another")
    .option("--data <file>", "inputs, which need no answers: a file, dataset:NAME or executions:NAME")
    .option("--group <column>", "take one input for each value of this column")
    .option("--scorer <scorer>", "two answers that it takes for each other need no judgment (default: the same text)")
    .option("--margin <loss>", "stop once the candidate is proven to lose less than this, such as 0.05", fraction)
    .option("--reviewer <name>", "who judges (default: your user name)")
    .option("--stdio", "write each pair as a JSON line, and read left, right, equal, skip or undo")
    .addOption(
      new Option("--later", "only store the test, for reviewers in the dashboard").conflicts([
        "stdio",
        "promote",
        "rollout",
      ]),
    )
    .addOption(
      new Option("--rubric <text>", "a model chooses by this, in place of people").conflicts(["stdio", "later"]),
    )
    .option("--judge-model <model>", "that model (default: the baseline's)")
    .option("--candidate-model <model>", "the model that the candidate runs on (default: the baseline's)")
    .option("--task <file>", "a .ts, .js or .py file whose function answers an input with your own pipeline")
    .option("--task-command <command>", "a program in any language that answers inputs as JSON lines")
    .option("--seed <n>", "another seed draws new answers, in a new test (default: 0)", wholeNumber(0))
    .option("--budget <calls>", "the most model calls of this command", wholeNumber(0))
    .addOption(maxCost())
    .option("--promote", "move production to the candidate if the verdict is better, or it is within a --margin")
    .addOption(new Option("--rollout", "on the same terms, start a rollout of it").conflicts("promote"));

  withModelFlags(
    define(
      "check-judge",
      "measure how far a judge agrees with labelled answers",
      () => import("./commands/check-judge.js"),
    ),
  )
    .requiredOption("--data <file>", "recorded answers, each labelled pass or fail; or feedback:NAME or judgments:NAME")
    .requiredOption("--scorer <scorer>", "the judge to check, such as rubric:TEXT")
    .option("--output <column>", "the answers to grade (default: output)")
    .option("--other <column>", "second answers; a label then says whether the first is the better")
    .option("--align", "improve the judge's rubric on these labels, and test it on unseen ones")
    .option("--label <column>", "their labels (default: label)")
    .option("--input <column>", "a column that the answers reply to; may repeat (default: input)", collect)
    .option("--expected <column>", "reference answers (default: expected)")
    .option("--threshold <score>", "the lowest score that passes (default: 0.5)", Number)
    .option("--embedder <embedder>", "openai:NAME or local:NAME, for scoring by meaning")
    .option("--budget <calls>", "the most model calls of the whole run", wholeNumber(0))
    .addOption(maxCost());
}
