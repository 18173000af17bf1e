import { lookUp } from "@x/core";
import { mean } from "@x/stats";
import type { Call } from "../agent/calls.js";
import { fits, readCalls, readTurns } from "../agent/calls.js";
import { findColumn } from "../data/table.js";
import { excerpt } from "../report/excerpt.js";
import { matchedInOrder } from "./match-in-order.js";
import type { Reply, Score, ScorerInput } from "./scorer.js";
import { type ScoredCall, type Scorer, scorerOf } from "./scorer.js";

/**
 * The expected calls that were made in order, as a share of the longer of the two lists, so that a call too many
 * costs as much as one too few. Calls that one reply made have no order. The expected calls are read from `column`,
 * by default the answer column.
 */
export function toolCallMatch({ column }: { column?: string } = {}): Scorer {
  const traits = column === undefined ? { needsExpected: true, ideal, answerIn } : { answerColumns: [column] };
  const id = column === undefined ? "tool-calls" : `tool-calls:${column}`;
  return scorerOf(id, traits, (input) => compareCalls(readCalls(cellOf(input, column), column), input.toolCalls ?? []));
}

/** Compares each reply's calls with those that the row lists for that turn. Each turn is also a score of its own. */
export function turnMatch({ column }: { column?: string } = {}): Scorer {
  const turnsIn = (row: Cells) => readTurns(cellOf(row, column), column);
  const names = (row: Cells) => turnsIn(row).map((_, at) => String(at + 1));
  const traits = column === undefined ? { needsExpected: true, names } : { answerColumns: [column], names };
  return scorerOf(column === undefined ? "turns" : `turns:${column}`, traits, (input) => {
    const [wanted, made] = [turnsIn(input), turnsOf(input.toolCalls ?? [])];
    const turns = Array.from({ length: Math.max(wanted.length, made.length) }, (_, at) =>
      compareCalls(
        wanted[at] ?? [],
        (made[at] ?? []).map((call) => ({ ...call, turn: 0 })),
      ),
    );
    return {
      score: turns.length > 0 ? mean(turns.map(({ score }) => score)) : 1,
      reason: turns.flatMap(({ reason }, at) => (reason ? `Turn ${at + 1}: ${reason}` : [])).join(" ") || undefined,
      scores: Object.fromEntries(wanted.map((_, at) => [at + 1, turns[at]?.score ?? 0])),
    };
  });
}

/** The share of the calls that went without an error, such as an unknown tool or arguments that break its schema. */
export function validCalls(): Scorer {
  return scorerOf("valid-calls", {}, ({ toolCalls = [] }) => {
    const faults = toolCalls.flatMap(({ name, error }) =>
      error === undefined ? [] : `${name}: ${excerpt(error, 200)}`,
    );
    return faults.length === 0
      ? { score: 1 }
      : { score: 1 - faults.length / toolCalls.length, reason: faults.join(" ") };
  });
}

type Cells = Pick<ScorerInput, "expected" | "columns">;

function cellOf({ expected, columns }: Cells, column?: string): unknown {
  return column === undefined
    ? expected
    : lookUp(columns, findColumn({ columns: Object.keys(columns) }, column) ?? column);
}

function compareCalls(wanted: readonly Call[], made: readonly ScoredCall[]): Score {
  const [matched, most] = [matchedInOrder<Call>(wanted, turnsOf(made), fits), Math.max(wanted.length, made.length)];
  if (matched === most) return { score: 1 };
  return { score: matched / most, reason: `The tool calls should be ${list(wanted)}, but were ${list(made)}.` };
}

const answerIn = ({ toolCalls = [] }: Reply) => toolCalls.map(({ name }) => name).join(", ");

function ideal(expected: string) {
  const toolCalls = readCalls(expected).map((call, at) => ({ id: `call-${at + 1}`, arguments: {}, ...call }));
  return { output: "", toolCalls };
}

function turnsOf(calls: readonly ScoredCall[]): ScoredCall[][] {
  const turns: ScoredCall[][] = [];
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
