import { asText, compileTemplate, type Variables, WhetstoneError } from "@x/core";
import { isObject, quoted } from "../data/table.js";
import { isAssertionColumn, unsupported } from "./columns.js";

export interface Assertion {
  /** Without `not-`. */
  readonly type: string;
  readonly negated: boolean;
  readonly value?: unknown;
  readonly threshold?: number;
  readonly weight: number;
  /** The name under which its score is also reported. */
  readonly metric?: string;
  /** JavaScript that makes the output to check from the one that was given. */
  readonly transform?: string;
  /** For the code of a `javascript` or `python` assertion. */
  readonly config?: unknown;
  /** Of an `assert-set`. */
  readonly members?: readonly Assertion[];
}

const words = (text: string) => text.split(/\s+/);

/** The most calls of the judge that each kind of assertion makes, where it makes any. */
export const judgedTypes: Readonly<Record<string, number>> = {
  ...{
    "llm-rubric": 1,
    factuality: 1,
    "model-graded-factuality": 1,
    "model-graded-closedqa": 1,
    "g-eval": 1,
    "answer-relevance": 1,
    "is-refusal": 1,
  },
  ...{ "context-faithfulness": 2, "context-recall": 2, "context-relevance": 1 },
};

const codeTypes = ["javascript", "python"];

const supportedTypes = [
  ...words(`equals contains icontains contains-any contains-all icontains-any icontains-all starts-with regex is-json
    contains-json levenshtein word-count similar latency cost assert-set`),
  ...Object.keys(judgedTypes),
  ...codeTypes,
];

/** The rest of promptfoo's types. Unless they are known, a cell that holds one would be an exact match. */
const otherTypes = words(`agent-rubric bleu classifier contains-html contains-sql contains-xml conversation-relevance
  finish-reason gleu guardrails is-html is-sql is-valid-function-call is-valid-openai-function-call
  is-valid-openai-tools-call is-xml meteor moderation perplexity perplexity-score pi rouge-n ruby search-rubric skill-used
  tool-call-f1 trace-error-spans trace-span-count trace-span-duration trajectory:goal-success trajectory:step-count
  trajectory:tool-args-match trajectory:tool-sequence trajectory:tool-used webhook similar:cosine similar:dot
  similar:euclidean`);

const types = [...otherTypes, ...supportedTypes].join("|");
const cellSyntax = new RegExp(String.raw`^((?:not-)?(?:${types}))(?:\((\d+(?:\.\d+)?)\))?(?::(.*))?$`, "s");

/** Only these read a threshold from a cell. The defaults differ from those in YAML, and are promptfoo's. */
const cellThresholds: Record<string, number> = {
  similar: 0.8,
  ...Object.fromEntries(
    words("levenshtein latency cost answer-relevance context-faithfulness context-recall context-relevance").map(
      (type) => [type, 0.75],
    ),
  ),
};

/** Reads a cell's text or a YAML test's object. Its `{{variables}}` are filled from `columns`. */
export function readAssertion(cell: unknown, columns: Variables): Assertion {
  const given = isObject(cell) ? cell : parseCell(String(cell).trim());
  const { type: fullType, value, threshold, weight = 1, metric, transform, config, assert } = given;
  if ("$ref" in given) throw unsupported('"$ref" outside a configuration');
  if (typeof fullType !== "string") throw new WhetstoneError("INVALID_DATA", 'The assertion has no "type".');
  const type = fullType.replace(/^not-/, "");
  if (!supportedTypes.includes(type)) {
    throw unsupported(`assertion ${quoted([fullType])}`, undefined, `These are: ${supportedTypes.join(", ")}.`);
  }
  if ("contextTransform" in given) throw unsupported('assertion field "contextTransform"');
  const fill = (item: unknown) => (codeTypes.includes(type) ? filledCode(item, columns) : filled(item, columns));
  return {
    type,
    negated: type !== fullType,
    value: Array.isArray(value) ? value.map(fill) : fill(value),
    threshold: threshold === undefined ? undefined : amount(threshold, "threshold"),
    weight: amount(weight, "weight"),
    metric: metric === undefined ? undefined : asText(filled(metric, columns)),
    transform: transform === undefined ? undefined : asText(transform),
    config,
    members: Array.isArray(assert) ? assert.map((member) => readAssertion(member, columns)) : undefined,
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
  const code = /^(?:fn:|eval:|(?=file:\/\/))(.*)/s.exec(cell)?.[1]?.trim();
  if (code !== undefined) return { type: /^file:.*\.py(:\w+)?$/.test(code) ? "python" : "javascript", value: code };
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
  if (/^(file:\/\/|package:)/.test(value)) throw fileRefused(value);
  if (!/\{[{%#]/.test(value)) return value;
  const template = compileTemplate(value, "double");
  const bare = template.render(Object.fromEntries(template.variables.map((name) => [name, " "])));
  if (/\{[{%#]/.test(bare))
    throw unsupported(`Nunjucks in ${quoted([value])}`, undefined, "Only {{name}} is filled in.");
  return template.render(Object.fromEntries(Object.entries(columns).filter(([name]) => !isAssertionColumn(name))));
}

/** A variable that is filled into code has its punctuation escaped, so that it can be text in a string and nothing else. */
function filledCode(value: unknown, columns: Variables): unknown {
  if (typeof value !== "string") return value;
  const template = compileTemplate(value, "double");
  const escaped = (text: string) =>
    /^-?\d+(\.\d+)?$/.test(text)
      ? text
      : text.replace(
          /[^\w\u0080-\u2027\u202a-\uffff]/g,
          (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
        );
  return template.render(
    Object.fromEntries(template.variables.map((name) => [name, escaped(asText(filled(`{{${name}}}`, columns)))])),
  );
}

export function codeRefused(name: string): WhetstoneError {
  return new WhetstoneError(
    "INVALID_DATA",
    `promptfoo's "${name}" is refused: a data file never runs or loads code unless that is allowed.`,
    {
      hint: "If you trust the file, add --allow-code. The server never allows it.",
    },
  );
}

export function fileRefused(reference: string): WhetstoneError {
  return new WhetstoneError(
    "INVALID_DATA",
    `promptfoo's "${/^file:\/\/|^package:/.exec(reference)?.[0]}" is refused here: only a configuration can name a file, and only one of text.`,
    {
      hint: "Write the value in its place.",
    },
  );
}
