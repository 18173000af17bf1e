import type { ReasoningEffort } from "@x/core";
import { type Command, InvalidArgumentError, Option } from "commander";

export interface StoreFlags {
  readonly db?: string;
}

export interface ModelFlags extends StoreFlags {
  readonly model?: string;
  readonly baseUrl?: string;
  readonly reasoningEffort?: ReasoningEffort;
  readonly header?: readonly string[];
  readonly extraBody?: readonly string[];
  readonly embedder?: string;
  readonly allowModel?: readonly string[];
  readonly prices?: string;
  readonly concurrency?: number;
  readonly retries?: number;
  readonly timeout?: number;
}

export interface DataFlags extends ModelFlags {
  readonly data: string;
  readonly expected?: string;
  readonly group?: string;
  readonly scorer?: readonly string[];
  readonly primary?: string;
  readonly repeat?: number;
  readonly maxSteps?: number;
  readonly allowCode?: boolean;
  readonly task?: string;
  readonly taskCommand?: string;
  readonly judgeModel?: string;
  readonly budget?: number;
  readonly maxCost?: number;
  readonly seed?: number;
  readonly out?: readonly string[];
  readonly report?: string;
  readonly failOn?: readonly string[];
}

export interface AlertFlags {
  readonly alertWebhook?: string;
  readonly alertFailureRate?: number;
  readonly alertNegativeRate?: number;
}

export function wholeNumber(least: number, most = 1e9): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

export function fraction(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError("It must be a number from 0 to 1, such as 0.05.");
}

export function maxCost(): Option {
  return new Option("--max-cost <dollars>", "the most US dollars that the whole run may spend").argParser((text) => {
    if (/^\d*\.?\d+$/.test(text) && Number(text) > 0) return Number(text);
    throw new InvalidArgumentError("It must be an amount above 0 with no currency sign, such as 2.50.");
  });
}

export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** @param several Lets `--model` be repeated. */
export function withModelFlags(command: Command, several = false): Command {
  const model = new Option(
    "--model <model>",
    `openai:NAME, anthropic:NAME or local:NAME${several ? "; may be repeated" : ""} (default: WHETSTONE_MODEL, else a small local model)`,
  );
  return command
    .addOption(several ? model.argParser(collect) : model)
    .option("--base-url <url>", "the model's server (default: OPENAI_BASE_URL or ANTHROPIC_BASE_URL)")
    .option("--reasoning-effort <level>", "none, minimal, low, medium, high, xhigh or max, where the prompt sets none")
    .option("--header <header>", "an HTTP header for the model's server, as 'Name: value'; may be repeated", collect)
    .option("--extra-body <json>", "a JSON object of further fields for each request; may be repeated", collect)
    .option("--prices <file>", "a JSON table of prices per million tokens")
    .option("--concurrency <n>", "model calls at once (default: 8)", wholeNumber(1, 1024))
    .option("--retries <n>", "further attempts after a call fails (default: 3)", wholeNumber(0, 20))
    .option("--timeout <seconds>", "the time allowed for one attempt", wholeNumber(1, 86_400));
}

export function withAlertFlags(command: Command): Command {
  return command
    .option("--alert-webhook <url>", "post each alert there as JSON, as well as logging it")
    .option(
      "--alert-negative-rate <share>",
      "the share of negative ratings that raises an alert (default: 0.5)",
      fraction,
    );
}
