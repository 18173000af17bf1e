import {
  createRenderer,
  type ErrorCode,
  isWhetstoneError,
  type Model,
  type ModelResponse,
  mapConcurrent,
  messageOf,
  type Prompt,
  type Renderer,
  type RetrieverLookup,
  WhetstoneError,
} from "@x/core";
import type { Row } from "./row.js";
import { exactMatch } from "./scorers/exact.js";
import type { Score, Scorer } from "./scorers/scorer.js";

/** A row has a score or an error, never both: a failed call is not a wrong answer. */
export interface RowResult extends Partial<Score>, Pick<ModelResponse, "usage" | "cost" | "latencyMs"> {
  readonly row: Row;
  readonly output?: string;
  readonly error?: { readonly code: ErrorCode; readonly message: string };
}

export interface RunOptions {
  readonly model: Model;
  /** Default: `exactMatch()`. */
  readonly scorer?: Scorer;
  /** The model that scorers consult. Default: `model`. */
  readonly judge?: Model;
  readonly retrievers?: RetrieverLookup;
  /** Default: 8. */
  readonly concurrency?: number;
  readonly signal?: AbortSignal;
}

/** The most model calls that running and scoring one row takes. */
export function callsPerRow({ scorer }: Pick<RunOptions, "scorer">): number {
  return 1 + (scorer?.calls ?? 0);
}

/** Runs batches of rows through one prompt. */
export type RowRunner = (rows: readonly Row[]) => Promise<RowResult[]>;

/** No other row would fare better after one of these. */
const fatal: ErrorCode[] = [
  "KEY_REFUSED",
  "UNKNOWN_MODEL",
  "RUNTIME_MISSING",
  "BUDGET_EXHAUSTED",
  "STORE_FAILED",
  "INVALID_ARGUMENT",
  "INVALID_DATA",
];
/** A server that cannot be reached this many times running is down. */
const unreachableInARow = 3;

/** Prepares a prompt once, for callers that run it on several batches. */
export function createRowRunner(prompt: Prompt, options: RunOptions): RowRunner {
  const { model, judge = model, scorer = exactMatch(), retrievers, concurrency = 8, signal } = options;
  let renderer: Promise<Renderer> | undefined;
  let unreachable = 0;

  function failure(row: Row, thrown: unknown, code: ErrorCode): RowResult["error"] {
    signal?.throwIfAborted();
    if (isWhetstoneError(thrown, "INVALID_DATA", "INVALID_ARGUMENT")) {
      throw new WhetstoneError(thrown.code, thrown.problem, {
        place: { ...row.place, ...thrown.place },
        hint: thrown.hint,
      });
    }
    if (isWhetstoneError(thrown, ...fatal)) throw thrown;
    if (isWhetstoneError(thrown, "MODEL_UNREACHABLE") && ++unreachable >= unreachableInARow) throw thrown;
    return { code: isWhetstoneError(thrown) ? thrown.code : code, message: messageOf(thrown) };
  }

  async function run(row: Row, render: Renderer): Promise<RowResult> {
    signal?.throwIfAborted();
    let response: ModelResponse;
    try {
      response = await model.generate(await render(row.input, { signal }), { signal });
      unreachable = 0;
    } catch (thrown) {
      return { row, error: failure(row, thrown, "MODEL_FAILED") };
    }
    const { text: output, toolCalls, usage, cost, latencyMs } = response;
    try {
      const { input, columns, expected = "" } = row;
      const { score, reason } = checked(
        await scorer({ output, expected, input, columns, toolCalls, latencyMs, cost, judge, signal }),
      );
      return { row, output, score, reason, usage, cost, latencyMs };
    } catch (thrown) {
      return { row, output, error: failure(row, thrown, "SCORER_FAILED"), usage, cost, latencyMs };
    }
  }

  return async (rows) => {
    renderer ??= createRenderer(prompt, { retrievers, signal });
    const render = await renderer;
    return mapConcurrent(rows, concurrency, (row) => run(row, render));
  };
}

function checked(result: Score): Score {
  if (typeof result?.score === "number" && result.score >= 0 && result.score <= 1) return result;
  throw new WhetstoneError("INVALID_ARGUMENT", `The scorer returned ${JSON.stringify(result)}.`, {
    hint: "It must return { score } with a number from 0 to 1.",
  });
}
