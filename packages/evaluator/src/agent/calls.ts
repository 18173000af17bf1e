// Calls of tools as a row's cells write them.
import { isDeepStrictEqual } from "node:util";
import { WhetstoneError } from "@x/core";
import { isObject } from "../data/table.js";

export interface Call {
  readonly name: string;
  readonly arguments?: unknown;
  /** What the tool gives for this call. */
  readonly result?: unknown;
}

function refuse(field?: string): never {
  throw new WhetstoneError(
    "INVALID_DATA",
    field ? "This is not a list of tool calls." : "The answer column does not hold a list of tool calls.",
    {
      place: { field },
      hint: `Write names with commas between, a list like [{"name": "search", "arguments": {"q": "tea"}}], or [] for none.${field ? "" : " To read another column, name it as in tool-calls:COLUMN or turns:COLUMN."}`,
    },
  );
}

function parse(text: string, field?: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return refuse(field);
  }
}

export function valueIn(cell: unknown, field?: string): unknown {
  if (typeof cell !== "string") return cell;
  return /^\s*[[{]/.test(cell) ? parse(cell, field) : cell.split(",");
}

/** Reads a list of names or of calls, one call, their JSON, or names with commas between. Turns are run together. */
export function readCalls(cell: unknown, field?: string): Call[] {
  return [valueIn(cell, field)].flat(2).map((item) => {
    if (typeof item === "string") return /^[^\s()]+$/.test(item.trim()) ? { name: item.trim() } : refuse(field);
    // OpenAI's logs wrap a call in `function`, and hold its arguments as JSON text.
    const call = isObject(item) && isObject(item.function) ? item.function : item;
    if (!isObject(call) || typeof call.name !== "string") return refuse(field);
    // Arguments under another key would go unchecked.
    if (Object.keys(call).some((key) => !["name", "arguments", "result", "id", "type"].includes(key))) refuse(field);
    const given = typeof call.arguments === "string" ? parse(call.arguments, field) : call.arguments;
    return { name: call.name, arguments: given, ...("result" in call && { result: call.result }) };
  });
}

/** Each item is one turn: a call, or a list of the calls that one reply makes. */
export function readTurns(cell: unknown, field?: string): Call[][] {
  return [valueIn(cell, field)].flat().map((turn) => readCalls([turn], field));
}

/** Only the arguments that are expected are compared. */
export function fits({ name, arguments: wanted }: Call, { name: called, arguments: given }: Call): boolean {
  if (name !== called) return false;
  if (!isObject(wanted) || !isObject(given)) return wanted === undefined || isDeepStrictEqual(wanted, given);
  return Object.entries(wanted).every(([key, value]) => isDeepStrictEqual(value, given[key]));
}
