import { compileTemplate, type Variables, WhetstoneError } from "@x/core";
import { isObject, quoted } from "../data/table.js";
import { isAssertionColumn, unsupported } from "./columns.js";

export interface Assertion {
  /** Without `not-`. */
  readonly type: string;
  readonly negated: boolean;
  readonly value?: unknown;
  readonly threshold?: number;
  readonly weight: number;
}

const supportedTypes = [
  "equals",
  "contains",
  "icontains",
  "contains-any",
  "contains-all",
  "starts-with",
  "regex",
  "is-json",
  "contains-json",
  "levenshtein",
  "similar",
  "llm-rubric",
  "latency",
  "cost",
] as const;

const codeTypes = ["javascript", "python", "ruby"];

/** The rest of the types in promptfoo 0.121. Unless they are known, a cell that holds one would be an exact match. */
const otherTypes = `agent-rubric answer-relevance bleu classifier contains-html contains-sql contains-xml
  context-faithfulness context-recall context-relevance conversation-relevance factuality finish-reason g-eval gleu
  guardrails icontains-all icontains-any is-html is-refusal is-sql is-valid-function-call is-valid-openai-function-call
  is-valid-openai-tools-call is-xml meteor model-graded-closedqa model-graded-factuality moderation perplexity
  perplexity-score pi rouge-n search-rubric skill-used tool-call-f1 trace-error-spans trace-span-count
  trace-span-duration trajectory:goal-success trajectory:step-count trajectory:tool-args-match trajectory:tool-sequence
  trajectory:tool-used webhook word-count similar:cosine similar:dot similar:euclidean`.split(/\s+/);

const types = [...otherTypes, ...codeTypes, ...supportedTypes].join("|");
const cellSyntax = new RegExp(String.raw`^((?:not-)?(?:${types}))(?:\((\d+(?:\.\d+)?)\))?(?::(.*))?$`, "s");

/** Only these read a threshold from a cell. The defaults differ from those in YAML, and are promptfoo's. */
const cellThresholds: Record<string, number> = { similar: 0.8, levenshtein: 0.75, latency: 0.75, cost: 0.75 };

/** Reads a cell's text or a YAML test's object. Its `{{variables}}` are filled from `columns`. */
export function readAssertion(cell: unknown, columns: Variables): Assertion {
  const given = isObject(cell) ? cell : parseCell(String(cell).trim());
  const { type: fullType, value, threshold, weight = 1, metric: _, ...rest } = given;
  if ("$ref" in rest) throw unsupported('"$ref" outside a configuration');
  if (typeof fullType !== "string") throw new WhetstoneError("INVALID_DATA", 'The assertion has no "type".');
  const type = fullType.replace(/^not-/, "");
  if (codeTypes.includes(type)) throw codeRefused(fullType);
  if (!supportedTypes.some((supported) => supported === type)) {
    throw unsupported(`assertion ${quoted([fullType])}`, undefined, `These are: ${supportedTypes.join(", ")}.`);
  }
  const [key] = Object.keys(rest);
  if (key !== undefined) throw unsupported(`assertion field ${quoted([key])}`);
  return {
    type,
    negated: type !== fullType,
    value: Array.isArray(value) ? value.map((item) => filled(item, columns)) : filled(value, columns),
    threshold: threshold === undefined ? undefined : amount(threshold, "threshold"),
    weight: amount(weight, "weight"),
  };
}

export function amount(value: unknown, name: string): number {
  // A spreadsheet may write a decimal comma. Only before exactly three digits could it part thousands.
  const pointed =
    typeof value === "string" ? value.trim().replace(/^0,|,(?!\d{3}$)/, (part) => part.replace(",", ".")) : "";
  const number = pointed === "" ? value : Number(pointed);
  if (typeof number === "number" && number >= 0 && number < Infinity) return number;
  throw new WhetstoneError("INVALID_DATA", `A ${name} must be a number of 0 or more, not ${JSON.stringify(value)}.`);
}

function parseCell(cell: string): Record<string, unknown> {
  const code = /^(?:fn:|eval:|file:\/\/)/.exec(cell)?.[0];
  if (code) throw codeRefused(code);
  const [, type, threshold, value] = cellSyntax.exec(cell.replace(/^grade:/, "llm-rubric:")) ?? [];
  if (type === undefined) return { type: "equals", value: cell };
  const usual = cellThresholds[type.replace(/^not-/, "")];
  // A list is split before it is filled, so that a comma in a variable stays text.
  const listed = value !== undefined && /contains-a(ny|ll)$/.test(type);
  return { type, value: listed ? splitList(value) : value?.trim(), threshold: usual && (threshold ?? usual) };
}

/** Items with commas between. One in double quotes may hold commas, and a quote as `""` or `\"`. */
export function splitList(text: string): string[] {
  const item = /[\s,]*(?:"((?:[^"\\]|\\.|"")*)"\s*(?=,|$)|([^\s,"][^,]*)|$)/sy;
  const items: string[] = [];
  while (item.lastIndex < text.length) {
    const match = item.exec(text);
    if (!match)
      throw new WhetstoneError("INVALID_DATA", "A quoted item in this list is not closed, or no comma follows it.");
    const found = match[1]?.replace(/""|\\["\\]/g, (pair) => pair.charAt(1)) ?? match[2]?.trim();
    if (found !== undefined) items.push(found);
  }
  return items;
}

/** promptfoo runs a value as a Nunjucks template, which is code. Only plain variables are filled here. */
function filled(value: unknown, columns: Variables): unknown {
  if (typeof value !== "string") return value;
  if (/^(file:\/\/|package:)/.test(value)) throw codeRefused(value.startsWith("file") ? "file://" : "package:");
  if (!/\{[{%#]/.test(value)) return value;
  const template = compileTemplate(value, "double");
  const bare = template.render(Object.fromEntries(template.variables.map((name) => [name, " "])));
  if (/\{[{%#]/.test(bare))
    throw unsupported(`Nunjucks in ${quoted([value])}`, undefined, "Only {{name}} is filled in.");
  return template.render(Object.fromEntries(Object.entries(columns).filter(([name]) => !isAssertionColumn(name))));
}

export function codeRefused(name: string): WhetstoneError {
  return new WhetstoneError("INVALID_DATA", `promptfoo's "${name}" is refused: a data file never runs or loads code.`, {
    hint: "Write the value in its place, or the check as a file for --scorer.",
  });
}
