import { isDeepStrictEqual } from "node:util";
import { lookUp, WhetstoneError } from "@x/core";
import { findColumn, isObject } from "../data/table.js";
import { type Scorer, scorerOf } from "./scorer.js";

interface Call {
  readonly name: string;
  readonly arguments?: unknown;
}

/**
 * The expected calls that were made in order, as a share of the longer of the two lists, so that a call too many
 * costs as much as one too few. They are read from `column`, by default the answer column.
 */
export function toolCallMatch({ column }: { column?: string } = {}): Scorer {
  const traits = column === undefined ? { needsExpected: true } : { answerColumns: [column] };
  const id = column === undefined ? "tool-calls" : `tool-calls:${column}`;
  return scorerOf(id, traits, ({ expected, columns, toolCalls: made = [] }) => {
    const cell = column && lookUp(columns, findColumn({ columns: Object.keys(columns) }, column) ?? column);
    const wanted = readCalls(column === undefined ? expected : cell, column);
    const [matched, most] = [commonLength(wanted, made), Math.max(wanted.length, made.length)];
    if (matched === most) return { score: 1 };
    return { score: matched / most, reason: `The tool calls should be ${list(wanted)}, but were ${list(made)}.` };
  });
}

/** Reads a list of names or of calls, one call, their JSON, or names with commas between. */
function readCalls(cell: unknown, field?: string): Call[] {
  const refuse = (): never => {
    throw new WhetstoneError("INVALID_DATA", "This is no list of tool calls.", {
      place: { field },
      hint: 'Write names with commas between, a list like [{"name": "search", "arguments": {"q": "tea"}}], or [] for none.',
    });
  };
  const parse = (text: string): unknown => {
    try {
      return JSON.parse(text);
    } catch {
      return refuse();
    }
  };
  let value = cell;
  if (typeof cell === "string") value = /^\s*[[{]/.test(cell) ? parse(cell) : cell.split(",");
  return [value].flat().map((item) => {
    if (typeof item === "string") return /^[^\s()]+$/.test(item.trim()) ? { name: item.trim() } : refuse();
    // OpenAI's logs wrap a call in `function`, and hold its arguments as JSON text.
    const call = isObject(item) && isObject(item.function) ? item.function : item;
    if (!isObject(call) || typeof call.name !== "string") return refuse();
    // Arguments under another key would go unchecked.
    if (Object.keys(call).some((key) => !["name", "arguments", "id", "type"].includes(key))) refuse();
    return { name: call.name, arguments: typeof call.arguments === "string" ? parse(call.arguments) : call.arguments };
  });
}

/** Only the arguments that are expected are compared. */
function fits({ name, arguments: wanted }: Call, { name: called, arguments: given }: Call): boolean {
  if (name !== called) return false;
  if (!isObject(wanted) || !isObject(given)) return wanted === undefined || isDeepStrictEqual(wanted, given);
  return Object.entries(wanted).every(([key, value]) => isDeepStrictEqual(value, given[key]));
}

/** The length of the longest common subsequence. */
function commonLength(wanted: readonly Call[], made: readonly Call[]): number {
  let above = new Array<number>(made.length + 1).fill(0);
  for (const call of wanted) {
    const row = [0];
    for (const [at, other] of made.entries()) {
      row.push(Math.max(row[at] ?? 0, above[at + 1] ?? 0, (above[at] ?? 0) + Number(fits(call, other))));
    }
    above = row;
  }
  return above.at(-1) ?? 0;
}

function list(calls: readonly Call[]): string {
  const text = calls.map((call) => `${call.name}(${JSON.stringify(call.arguments) ?? "…"})`).join(", ");
  return text.length > 600 ? `${text.slice(0, 600)}…` : text || "none";
}
