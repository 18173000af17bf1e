import { asText, isWhetstoneError, messageOf } from "@x/core";
import { isObject } from "../data/table.js";
import { type ScorerInput, shown } from "../scorers/scorer.js";
import { type Assertion, codeRefused } from "./assertion.js";
import type { Check, Finding } from "./check.js";
import { variablesIn } from "./columns.js";

/** A piece of code from a test file: written out, or a `file://` path. */
export interface Code {
  readonly language: "javascript" | "python";
  readonly source: string;
  readonly folder: string;
  /** The Python function that a file is expected to have, where its path names none. */
  readonly usualName: string;
}

/** Checks the code without running it, and returns the function that runs it. `@x/promptfoo` has one. */
export type CodeRunner = (
  code: Code,
) => Promise<(output: unknown, context: object, signal?: AbortSignal) => Promise<unknown>>;

interface CodeOptions {
  readonly code?: CodeRunner;
  readonly folder?: string;
}

const contextFor = ({ columns }: ScorerInput, config: unknown = {}) => ({
  vars: variablesIn(columns),
  test: { vars: variablesIn(columns) },
  config,
});

export async function codeCheck(
  { type, negated, threshold, config }: Assertion,
  source: string,
  { code, folder = "." }: CodeOptions,
): Promise<Check> {
  if (!code) throw codeRefused(negated ? `not-${type}` : type);
  const run = await code({ language: type as Code["language"], source, folder, usualName: "get_assert" });
  return {
    demand: `pass the ${type} check ${shown(source.trim().slice(0, 80))}`,
    async run(input) {
      try {
        return findingOf(await run(input.value ?? input.output, contextFor(input, config), input.signal), threshold);
      } catch (error) {
        // Code that chokes on an answer fails it, as in promptfoo. Code that cannot be run at all ends the run.
        if (isWhetstoneError(error) || input.signal?.aborted) throw error;
        return { holds: false, isBroken: true, detail: `It threw: ${messageOf(error)}` };
      }
    },
  };
}

function findingOf(result: unknown, threshold?: number): Finding {
  if (typeof result === "boolean") return { holds: result };
  if (typeof result === "number" && Number.isFinite(result))
    return { holds: threshold === undefined ? result > 0 : result >= threshold, score: result };
  const {
    pass_: snake,
    pass = snake,
    score = Number(pass),
    reason,
  } = isObject(result) ? result : ({} as Record<string, unknown>);
  if (typeof pass !== "boolean" || typeof score !== "number")
    throw new Error(`It returned ${shown(asText(result ?? null))}, and no boolean, number or { pass, score }.`);
  return { holds: pass, score, detail: typeof reason === "string" ? reason : undefined };
}

/** The function that gives a scorer's input with the output that `source` makes of it. */
export async function transformOf(source: string, { code, folder = "." }: CodeOptions) {
  if (!code) throw codeRefused("transform");
  const run = await code({
    language: /^file:.*\.py(:\w+)?$/.test(source) ? "python" : "javascript",
    source,
    folder,
    usualName: "get_transform",
  });
  return async (input: ScorerInput): Promise<ScorerInput> => {
    const value = await run(input.value ?? input.output, contextFor(input), input.signal);
    if (value === undefined || value === null)
      throw new Error(`The transform ${shown(source.slice(0, 80))} returned nothing.`);
    return { ...input, value, output: asText(value) };
  };
}
