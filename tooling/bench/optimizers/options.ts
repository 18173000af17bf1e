import { parseArgs } from "node:util";
import { messageOf, WhetstoneError } from "@x/core";
import { dspyAdapters } from "./methods/dspy.js";

export const usage = `Usage: npm run script -- tooling/bench/optimizers/run.ts [options]

  --methods LIST      all (default), ours, peers, none (only report), or names such as auto,dspy-gepa
  --tasks LIST        only these tasks
  --budgets LIST      calls of a search (100,200,400)
  --seeds N           (10 on the simulator, else 2)
  --first-seed N      (0) develop on other seeds than those that are reported
  --redo              runs the chosen cells again; otherwise only those that are missing or failed
  --keep              saves the peers' cells with the source, from where a later run takes them
  --dspy-adapter A    xml (DSPy's default), chat or json
  --out FOLDER        (.tools/bench/optimizers)

A real model on four public tasks, in place of the simulator:
  --model SPEC        openai:NAME, anthropic:NAME or local:NAME
  --data FOLDER       holds banking77, tweeteval, snips and xquad
  --tuning            uses other rows than a reported run holds out
  --base-url URL      the model's server
  --embedder SPEC     (local:Xenova/all-MiniLM-L6-v2)
  --writer-tokens N   the most of a reflection (2048)
  --concurrency N     (1)`;

const text = (value: string) => ({ type: "string", default: value }) as const;
const flags = {
  methods: text("all"),
  tasks: { type: "string" },
  budgets: text("100,200,400"),
  seeds: { type: "string" },
  "first-seed": text("0"),
  keep: { type: "boolean", default: false },
  redo: { type: "boolean", default: false },

  "dspy-adapter": text("xml"),
  out: text(".tools/bench/optimizers"),
  model: { type: "string" },
  "base-url": { type: "string" },
  embedder: text("local:Xenova/all-MiniLM-L6-v2"),
  data: { type: "string" },
  tuning: { type: "boolean", default: false },
  "writer-tokens": text("2048"),
  concurrency: text("1"),
  help: { type: "boolean", default: false },
} as const;

export type Options = ReturnType<typeof readOptions>;

export function refuse(problem: string): never {
  throw new WhetstoneError("INVALID_ARGUMENT", problem, { hint: "See --help." });
}

export function readOptions(args: string[]) {
  const values = parse(args);
  if ((values.model === undefined) !== (values.data === undefined)) refuse("--model and --data go together.");
  if (values["base-url"] && !values.model) refuse("--base-url needs --model.");
  const one = (name: string, value: string) => counts(name, value, 1)[0] as number;
  return {
    ...values,
    budgets: counts("budgets", values.budgets),
    seeds: one("seeds", values.seeds ?? (values.model ? "2" : "10")),
    firstSeed: values["first-seed"] === "0" ? 0 : one("first-seed", values["first-seed"]),

    concurrency: one("concurrency", values.concurrency),
    writerTokens: one("writer-tokens", values["writer-tokens"]),
    adapter:
      dspyAdapters.find((name) => name === values["dspy-adapter"]) ??
      refuse(`--dspy-adapter is one of ${dspyAdapters.join(", ")}.`),
  };
}

function parse(args: string[]) {
  try {
    return parseArgs({ args, options: flags }).values;
  } catch (error) {
    return refuse(`${messageOf(error).replace(/\.$/, "")}.`);
  }
}

function counts(name: string, list: string, length?: number): number[] {
  const numbers = list.split(",").map(Number);
  if (numbers.every((each) => Number.isInteger(each) && each > 0) && numbers.length === (length ?? numbers.length)) {
    return numbers;
  }
  const wanted = length === 1 ? "a whole number" : "a list of whole numbers";
  return refuse(`--${name} takes ${wanted} above 0, not "${list}".`);
}
