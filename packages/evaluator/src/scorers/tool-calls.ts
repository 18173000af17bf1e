import { isDeepStrictEqual } from "node:util";
import { lookUp, WhetstoneError } from "@x/core";
import { findColumn, isObject } from "../data/table.js";
import { matchedInOrder } from "./match-in-order.js";
import { type ScoredCall, type Scorer, scorerOf } from "./scorer.js";

interface Call {
  readonly name: string;
  readonly arguments?: unknown;
}

/**
 * The expected calls that were made in order, as a share of the longer of the two lists, so that a call too many
 * costs as much as one too few. Calls that one reply made have no order. The expected calls are read from `column`,
 * by default the answer column.
 */
export function toolCallMatch({ column }: { column?: string } = {}): Scorer {
  const traits = column === undefined ? { needsExpected: true, ideal } : { answerColumns: [column] };
  const id = column === undefined ? "tool-calls" : `tool-calls:${column}`;
  return scorerOf(id, traits, ({ expected, columns, toolCalls: made = [] }) => {
    const cell = column && lookUp(columns, findColumn({ columns: Object.keys(columns) }, column) ?? column);
    const wanted = readCalls(column === undefined ? expected : cell, column);
    const [matched, most] = [matchedInOrder(wanted, turnsOf(made), fits), Math.max(wanted.length, made.length)];
    if (matched === most) return { score: 1 };
    return { score: matched / most, reason: `The tool calls should be ${list(wanted)}, but were ${list(made)}.` };
  });
}

function ideal(expected: string) {
  const toolCalls = readCalls(expected).map((call, at) => ({ id: `call-${at + 1}`, arguments: {}, ...call }));
  return { output: "", toolCalls };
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

function turnsOf(calls: readonly ScoredCall[]): Call[][] {
  const turns: Call[][] = [];
  for (const [at, call] of calls.entries()) {
    if (call.turn !== undefined && call.turn === calls[at - 1]?.turn) turns.at(-1)?.push(call);
    else turns.push([call]);
  }
  return turns;
}

function list(calls: readonly Call[]): string {
  const text = calls.map((call) => `${call.name}(${JSON.stringify(call.arguments) ?? "…"})`).join(", ");
  return text.length > 600 ? `${text.slice(0, 600)}…` : text || "none";
}
