import { type Command, InvalidArgumentError } from "commander";
import type { Define } from "./define.js";
import { fraction, wholeNumber } from "./flags.js";

function amount(text: string): number {
  if (/^\d*\.?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a number, such as 1.5.");
}

const orOff = (text: string) => (text === "off" ? false : amount(text));
const ratio = (text: string) => (text === "auto" ? text : orOff(text));
const target = ["<rollout>", "a rollout's id, or the name of its prompt"] as const;

export function defineRolloutCommands(program: Command, define: Define): void {
  const rollout = program.command("rollout").description("test a version on live users, and promote or roll it back");
  const sub: Define = (name, description, load) => define(name, description, load, rollout);

  sub("start", "give a share of users a version", () => import("./commands/rollout/start.js"))
    .argument("<version>", "the candidate: name@label, name@number or name@id")
    .option("--label <label>", "the label that holds the baseline, and moves (default: production)")
    .option("--reason <text>", "why, for the log")
    .option("--share <0..1>", "the share of users that get the candidate (default: 0.5)", fraction)
    .option("--test <test>", "sequential, or z-test for one look at --sample-size (default: sequential)")
    .option("--alpha <chance>", "of promoting a candidate that is no better (default: 0.05)", fraction)
    .option("--sample-size <n>", "the rated users at which the z-test looks (default: 1000)", wholeNumber(1))
    .option("--window-seconds <n>", "from a user's first request until their score is frozen (default: 3600)", amount)
    .option("--grace-seconds <n>", "how long a record may take to reach the store (default: 300)", amount)
    .option("--silent-score <0..1>", "the score of a user who gives no feedback (default: 0.5)", fraction)
    .option("--max-users <n>", "end as inconclusive at this many scored users (default: 100000)", wholeNumber(1))
    .option("--max-days <n>", "or after this many days (default: 14)", amount)
    .option("--max-error-increase <share>", "roll back past this rise in errors, or off (default: 0.02)", orOff)
    .option(
      "--max-latency-ratio <n>",
      "roll back past this multiple of the latency, auto or off (default: auto)",
      ratio,
    )
    .option("--max-cost-ratio <n>", "roll back past this multiple of the cost, auto or off (default: auto)", ratio)
    .addHelpText(
      "after",
      "\nauto is twice the ratio that the proof measured, and at least 2. The store's configuration replaces these defaults.",
    );

  sub(
    "status",
    "check rollouts, act on what is settled, and show them",
    () => import("./commands/rollout/status.js"),
  ).argument("[rollout]", `${target[1]} (default: list the newest)`);

  sub("stop", "end a rollout, or reject a proposal", () => import("./commands/rollout/stop.js"))
    .argument(...target)
    .option("--reason <text>", "why, for the log");

  sub("approve", "start a rollout that was proposed", () => import("./commands/rollout/approve.js")).argument(
    ...target,
  );
}
