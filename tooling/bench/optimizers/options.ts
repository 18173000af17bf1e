import { parseArgs } from "node:util";
import { messageOf, WhetstoneError } from "@x/core";
import { dspyAdapters } from "./methods/dspy.js";

export const usage = `Usage: npm run script -- tooling/bench/optimizers/run.ts [options]

  --methods LIST      all (default), ours, peers, none (only report), or names such as auto,dspy-gepa
  --budgets LIST      calls of a search (100,200,400)
  --seeds N           (10 on the simulator, else 1)
  --first-seed N      (0) develop on other seeds than those that are reported
  --redo              runs the chosen cells again; otherwise only those that are missing or failed
  --ablate            also scores a winner's instructions and its examples alone
  --dspy-adapter A    xml (DSPy's default), chat or json
  --out FOLDER        (.tools/bench/optimizers)

A real model in place of the simulator:
  --model SPEC        openai:NAME, anthropic:NAME or local:NAME
  --base-url URL      its server
  --embedder SPEC     (local:Xenova/all-MiniLM-L6-v2)
  --data FILE         labelled rows
  --input COLUMN      (text)
  --expected COLUMN   (expected)
  --instruction TEXT  the start, which the labels follow ("Classify the message.")
  --labels N          draws N of the file's labels (10)
  --rows T,V,H        training, validation and holdout rows (150,40,100)
  --max-tokens A,R    of an answer and of a reflection (256,2048)
  --concurrency N     (1)`;

const text = (value: string) => ({ type: "string", default: value }) as const;
const flags = {
  methods: text("all"),
  budgets: text("100,200,400"),
  seeds: { type: "string" },
  "first-seed": text("0"),
  redo: { type: "boolean", default: false },
  ablate: { type: "boolean", default: false },
  "dspy-adapter": text("xml"),
  out: text(".tools/bench/optimizers"),
  model: { type: "string" },
  "base-url": { type: "string" },
  embedder: text("local:Xenova/all-MiniLM-L6-v2"),
  data: { type: "string" },
  input: text("text"),
  expected: text("expected"),
  instruction: text("Classify the message."),
  labels: text("10"),
  rows: text("150,40,100"),
  "max-tokens": text("256,2048"),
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
  const [task, writer] = counts("max-tokens", values["max-tokens"], 2) as [number, number];
  return {
    ...values,
    budgets: counts("budgets", values.budgets),
    seeds: one("seeds", values.seeds ?? (values.model ? "1" : "10")),
    firstSeed: values["first-seed"] === "0" ? 0 : one("first-seed", values["first-seed"]),
    labels: one("labels", values.labels),
    concurrency: one("concurrency", values.concurrency),
    rows: counts("rows", values.rows, 3) as [number, number, number],
    maxTokens: { task, writer },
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
  const wanted = length === 1 ? "a whole number" : `${length ?? "a list of"} whole numbers`;
  return refuse(`--${name} takes ${wanted} above 0, not "${list}".`);
}
