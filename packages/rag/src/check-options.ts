import { type Tokenizer, WhetstoneError } from "@x/core";

type Rule = readonly [expected: string, holds: (value: unknown) => boolean];
type Rules = Readonly<Record<string, Rule>>;

const optional = ([expected, holds]: Rule): Rule => [expected, (value) => value === undefined || holds(value)];
const oneOf = (...names: string[]) =>
  optional([`one of ${names.join(", ")}`, (value) => names.includes(value as string)]);
const isShare = (value: unknown) => typeof value === "number" && value >= 0 && value <= 1;
const text: Rule = ["a string", (value) => typeof value === "string"];
const flag = optional(["true or false", (value) => typeof value === "boolean"]);
const size: Rule = [
  "a whole number from 0, or Infinity",
  (value) => value === Infinity || (Number.isInteger(value) && (value as number) >= 0),
];

const select: Rules = {
  chunks: ["a list", (value) => value !== undefined],
  tokenizer: [
    "an object with count(text), such as resolveTokenizer of @x/models gives",
    (value) => typeof (value as Partial<Tokenizer> | undefined)?.count === "function",
  ],
  maxTokens: size,
  sortByScore: flag,
  minScore: optional(["a finite number", Number.isFinite]),
  maxChunks: optional(size),
  duplicateThreshold: optional([
    "false, or above 0 and at most 1",
    (value) => value === false || (isShare(value) && value !== 0),
  ]),
  diversity: optional(["a number from 0 to 1", isShare]),
  order: oneOf("best-first", "best-last", "edges", "given"),
  overflow: oneOf("skip", "stop"),
};
const context: Rules = {
  ...select,
  overflow: oneOf("skip", "stop", "truncate"),
  mergeOverlaps: flag,
  header: optional(text),
  footer: optional(text),
  separator: optional(text),
  citations: flag,
};
const rules = {
  selectChunks: select,
  buildContext: context,
  buildPrompt: {
    ...context,
    maxContextTokens: optional(size),
    query: text,
    system: optional(text),
    queryLabel: optional(text),
  },
  buildFromTemplate: {
    ...context,
    maxContextTokens: optional(size),
    query: optional(text),
    template: text,
    placeholder: optional(["a string that is not empty", (value) => typeof value === "string" && value !== ""]),
    variables: optional(["an object", (value) => typeof value === "object" && value !== null]),
  },
} satisfies Record<string, Rules>;

export function checkOptions(caller: keyof typeof rules, options: object): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new WhetstoneError("INVALID_ARGUMENT", `${caller} takes one object of options.`);
  }
  const known: Rules = rules[caller];
  const stray = Object.keys(options).find((name) => !Object.hasOwn(known, name));
  if (stray !== undefined) {
    throw new WhetstoneError("INVALID_ARGUMENT", `${caller} has no option "${stray}".`, {
      hint: `Its options are ${Object.keys(known).join(", ")}.`,
    });
  }
  for (const [name, [expected, holds]] of Object.entries(known)) {
    if (holds((options as Record<string, unknown>)[name])) continue;
    throw new WhetstoneError("INVALID_ARGUMENT", `The option ${name} must be ${expected}.`);
  }
}
