import { isDeepStrictEqual } from "node:util";
import { asText, type Embedder, WhetstoneError } from "@x/core";
import { parseYaml, stretchesIn } from "@x/formats";
import { isObject, quoted } from "../data/table.js";
import { similarities } from "../scorers/embedding.js";
import { jsonFault, type Validate, validatorOf } from "../scorers/json.js";
import { editDistance } from "../scorers/levenshtein.js";
import { compileRegex, matches } from "../scorers/regex.js";
import { type ScorerInput, shown } from "../scorers/scorer.js";
import { type Assertion, amount, splitList } from "./assertion.js";
import type { Check } from "./check.js";
import type { CodeRunner } from "./code-checks.js";
import { codeCheck } from "./code-checks.js";
import { judgedCheck } from "./judged-checks.js";

export interface CheckOptions {
  /** Called only if an assertion is `similar`. */
  readonly embedder?: () => Embedder | Promise<Embedder>;
  /** Absent, code is refused. */
  readonly code?: CodeRunner;
  /** Where the files that code names are found from. */
  readonly folder?: string;
}

/** Prepares an assertion, and throws for all that can be found wrong without an answer. */
export async function checkOf(assertion: Assertion, options: CheckOptions): Promise<Check> {
  const { type, value, threshold } = assertion;
  const lacking = (what: string): never => {
    throw new WhetstoneError("INVALID_DATA", `The assertion "${type}" needs ${what}.`);
  };
  const textOf = (item = value) =>
    item !== "" && ["string", "number"].includes(typeof item) ? String(item) : lacking("a text as its value");
  const textsOf = (items: unknown) =>
    Array.isArray(items) && items.length > 0 ? items.map((item) => textOf(item)) : lacking("a list of texts");
  const plain = (demand: string, test: (output: string) => boolean): Check => ({
    demand,
    run: ({ output }) => ({ holds: test(output) }),
  });

  switch (type) {
    case "equals": {
      if (value === undefined) lacking("a value");
      const text = asText(value);
      const equal = (parsed: unknown) => (isDeepStrictEqual(parsed, value) ? undefined : "");
      return plain(`equal ${shown(text)}`, (output) =>
        typeof value === "object" ? jsonFault(output, equal) === undefined : output === text,
      );
    }
    case "contains":
      return plain(`contain ${shown(textOf())}`, (output) => output.includes(textOf()));
    case "icontains":
      return plain(`contain ${shown(textOf())}, in any case`, (output) =>
        output.toLowerCase().includes(textOf().toLowerCase()),
      );
    case "starts-with":
      return plain(`start with ${shown(textOf())}`, (output) => output.startsWith(textOf()));
    case "contains-any":
    case "contains-all":
    case "icontains-any":
    case "icontains-all": {
      const texts = textsOf(typeof value === "string" ? splitList(value) : value);
      const [word, method] = type.endsWith("any") ? (["any", "some"] as const) : (["all", "every"] as const);
      const fold = (text: string) => (type.startsWith("i") ? text.toLowerCase() : text);
      return plain(`contain ${word} of ${quoted(texts)}`, (output) =>
        texts[method]((text) => fold(output).includes(fold(text))),
      );
    }
    case "word-count": {
      const { min = 0, max = Infinity } = isObject(value) ? value : { min: value ?? lacking("a value"), max: value };
      const [least, most] = [amount(min, "count"), max === Infinity ? max : amount(max, "count")];
      const count = (output: string) => output.match(/\S+/g)?.length ?? 0;
      return plain(`have from ${least} to ${most} words`, (output) => count(output) >= least && count(output) <= most);
    }
    case "javascript":
    case "python":
      return codeCheck(assertion, textOf(), options);
    case "regex": {
      const regex = compileRegex(textOf());
      return plain(`match ${regex}`, (output) => matches(regex, output));
    }
    case "levenshtein": {
      const most = threshold ?? 5;
      return plain(
        `be within ${Math.floor(most)} edits of ${shown(textOf())}`,
        (output) => editDistance(output, textOf()) <= most,
      );
    }
    case "is-json":
    case "contains-json":
      return jsonCheck(type, value);
    case "similar": {
      const embedder = (await options.embedder?.()) ?? lacking("an embedder");
      return similarCheck(embedder, textsOf([value].flat()), threshold ?? 0.75);
    }
    case "latency":
    case "cost":
      return spendingCheck(type, threshold ?? lacking("a threshold"));
    default:
      return judgedCheck(type, () => (isObject(value) || Array.isArray(value) ? asText(value) : textOf()), threshold);
  }
}

async function jsonCheck(type: string, value: unknown): Promise<Check> {
  const schema = value && typeof value === "string" ? await parseYaml(value) : value;
  const validate: Validate = schema ? await validatorOf(schema) : () => undefined;
  const fitting = schema ? " that fits the schema" : "";
  if (type === "is-json") {
    const run = ({ output }: ScorerInput) => {
      const fault = jsonFault(output, validate);
      return { holds: fault === undefined, detail: fault };
    };
    return { demand: `be JSON${fitting}`, run };
  }
  const { parse } = await import("yaml");
  // promptfoo reads the braces as YAML and closes any that are left open, so bare keys and single quotes pass.
  const leniently = (stretch: string, open: number) => {
    try {
      const parsed: unknown = parse(stretch + "}".repeat(open), {
        uniqueKeys: false,
        logLevel: "error",
        prettyErrors: false,
      });
      return isObject(parsed) ? parsed : undefined;
    } catch {
      return undefined; // These braces are prose or code.
    }
  };
  const run = ({ output }: ScorerInput) => {
    const faults = stretchesIn(output, /\{/g, leniently).map(validate);
    return { holds: faults.includes(undefined), detail: faults.at(-1) };
  };
  return { demand: `contain a JSON object${fitting}`, run };
}

function similarCheck(embedder: Embedder, texts: readonly string[], least: number): Check {
  return {
    demand: `have a similarity of ${least} or more to ${quoted(texts)}`,
    async run({ output, signal }) {
      const all = await similarities(embedder, output, texts, signal);
      const score = all.find((similarity) => similarity >= least) ?? Math.max(...all);
      return { holds: score >= least, score, detail: `It is ${score.toFixed(2)}.` };
    },
  };
}

function spendingCheck(type: string, most: number): Check {
  return {
    demand: type === "cost" ? `cost at most $${most}` : `take at most ${most} ms`,
    run({ cost, latencyMs }) {
      const spent = type === "cost" ? cost : latencyMs;
      if (spent !== undefined) return { holds: spent <= most, detail: `It was ${Number(spent.toPrecision(3))}.` };
      const hint = type === "cost" ? "Give the model's price with --prices." : undefined;
      throw new WhetstoneError("INVALID_ARGUMENT", `The answer's ${type} is unknown, so it cannot be asserted.`, {
        hint,
      });
    },
  };
}
