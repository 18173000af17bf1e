import type { ModelResponse } from "./model.js";

export interface AnswerCache {
  get(key: string): Promise<ModelResponse | undefined>;
  /** Once this resolves, the answer survives the process being killed. */
  set(key: string, response: ModelResponse): Promise<void>;
}

export interface Look {
  /** A hash of everything that decides the result. Repeating a key shows nothing new, so it is not counted again. */
  readonly key: string;
  /** The keys of the holdout's rows. */
  readonly rows: readonly string[];
}

/** Counts how often each holdout row has judged a candidate. */
export interface LookLedger {
  /**
   * Numbers a look, atomically: one more than the highest number that any of its rows has met, which its rows then
   * carry. A key that was recorded before keeps its number and changes nothing.
   */
  record(look: Look): Promise<number>;
  /** The number that a new look at these rows would get. */
  peek(rows: readonly string[]): Promise<number>;
}
