import { type Place, type Variables, WhetstoneError } from "@x/core";
import type { Table, TraceStep } from "@x/evaluator";

/** One recorded run of a pipeline. */
export interface Trace {
  /** The values of the prompt's variables; text alone will do where it has one. */
  readonly input: Variables | string;
  readonly steps: readonly TraceStep[];
  /** From 0 to 1. Default: 1. */
  readonly score?: number;
}

const shape = '{"input": {"text": "..."}, "steps": [{"tool": "search", "reasoning": "..."}], "score": 1}';

/** Checks that each record of a table, such as `readTable` makes of a JSONL file, is a trace. */
export function tracesOf({ records }: Table): Trace[] {
  return records.map(({ values: { input, steps, score }, place }) => {
    if (typeof input !== "string" && !isObject(input)) refuse("It must be an object or text.", place, "input");
    if (!Array.isArray(steps)) refuse("It must be a list of tool calls.", place, "steps");
    if (score != null && !(typeof score === "number" && score >= 0 && score <= 1))
      refuse("It must be a number from 0 to 1.", place, "score");
    return { input, steps: steps.map((step, at) => stepOf(step, place, `steps.${at}`)), score: score ?? undefined };
  });
}

function stepOf(step: unknown, place: Place, field: string): TraceStep {
  if (!isObject(step)) refuse("A step must be an object.", place, field);
  const { tool } = step;
  if (typeof tool !== "string" || !tool.trim()) refuse("It must be a tool's name.", place, `${field}.tool`);
  // Exporters write null for what is absent.
  const [reasoning, error] = ["reasoning", "error"].map((name) => {
    const value = step[name] ?? undefined;
    return value === undefined || typeof value === "string"
      ? value
      : refuse("It must be text.", place, `${field}.${name}`);
  });
  return { ...step, tool, reasoning, error };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function refuse(problem: string, place: Place, field: string): never {
  throw new WhetstoneError("INVALID_DATA", problem, { place: { ...place, field }, hint: `A trace is like ${shape}.` });
}
