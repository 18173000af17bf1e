import * as z from "zod";
import { paragraphs } from "./build/assemble.js";
import { check, filled } from "./check.js";
import { languageOf, say } from "./language.js";
import { phrases } from "./phrases.js";

/** A step is numbered by its place unless it has a label. */
export type Step = string | { readonly label?: string; readonly text: string };

export interface ChainOptions {
  readonly steps: readonly Step[];
  readonly finalAnswer?: string;
  /** Stands before a step's number. Default: "Step ". */
  readonly prefix?: string;
  /** Stands between steps. Default: a line break. */
  readonly delimiter?: string;
  /** Default: true. */
  readonly numbered?: boolean;
  /** English and Arabic have words of their own. */
  readonly language?: string;
}

export interface SolvedExample {
  readonly question: string;
  readonly steps?: readonly Step[];
  readonly answer: string;
}

const steps = z.array(z.union([filled, z.strictObject({ label: filled.optional(), text: filled })]));
const language = filled.optional();
const chain = z.strictObject({
  steps: steps.min(1),
  finalAnswer: filled.optional(),
  prefix: z.string().optional(),
  delimiter: z.string().optional(),
  numbered: z.boolean().optional(),
  language,
});
const examples = z.array(z.object({ question: filled, steps: steps.optional(), answer: filled })).min(1);

/** Writes out steps of reasoning, and the final answer after them. */
export function chainOfThought(options: ChainOptions): string {
  check(chain, options);
  const spoken = languageOf(options.language);
  const { prefix = `${say(phrases.step, spoken)} `, delimiter = "\n", numbered = true, finalAnswer } = options;
  const lines = options.steps.map((step, at) => {
    const { text, label = numbered ? `${prefix}${at + 1}` : undefined } =
      typeof step === "string" ? { text: step, label: undefined } : step;
    return label === undefined ? text : `${label}: ${text}`;
  });
  if (finalAnswer !== undefined) lines.push(`${say(phrases.finalAnswer, spoken)} ${finalAnswer}`);
  return lines.join(delimiter);
}

export function zeroShot(question: string, options: Pick<ChainOptions, "language"> = {}): string {
  check(z.strictObject({ question: filled, language }), { ...options, question });
  return paragraphs(question, say(phrases.thinkStepByStep, languageOf(options.language)));
}

/** Solved examples and then the question. Each example ends in the line that `extractAnswer` reads. */
export function fewShot(
  question: string,
  solved: readonly SolvedExample[],
  options: Omit<ChainOptions, "steps" | "finalAnswer"> = {},
): string {
  check(chain.omit({ steps: true, finalAnswer: true }).extend({ question: filled, examples }), {
    ...options,
    question,
    examples: solved,
  });
  const spoken = languageOf(options.language);
  const asked = (text: string) => `${say(phrases.question, spoken)} ${text}\n${say(phrases.answer, spoken)}`;
  const shown = solved.map(({ question: text, steps: own = [], answer }) => {
    const worked =
      own.length > 0
        ? chainOfThought({ ...options, steps: own, finalAnswer: answer })
        : `${say(phrases.finalAnswer, spoken)} ${answer}`;
    return `${asked(text)}\n${worked}`;
  });
  return [...shown, asked(question)].join("\n\n");
}

/** Adds to a prompt the request to reason first, along `steps` if given, and to end in a final answer. */
export function wrapWithReasoning(prompt: string, options: Partial<Omit<ChainOptions, "finalAnswer">> = {}): string {
  check(chain.omit({ finalAnswer: true }).partial().extend({ prompt: filled }), { ...options, prompt });
  return paragraphs(
    zeroShot(prompt, { language: options.language }),
    options.steps && chainOfThought({ ...options, steps: options.steps }),
    say(phrases.close, languageOf(options.language)),
  );
}
