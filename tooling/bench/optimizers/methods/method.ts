import type { Endpoint } from "../endpoint.js";
import type { Task } from "../task.js";

/** All that a method is given. The holdout is not in it. */
export interface Job extends Omit<Task, "holdout"> {
  /** The counting endpoint. */
  readonly url: string;
  readonly models: Endpoint["models"];
  readonly budget: number;
  readonly seed: number;
  readonly concurrency: number;
}

export interface Answers {
  readonly replies: readonly string[];
  /** Replies that the framework's parser refused. Their raw text is graded in place of its reading. */
  readonly unparsed: number;
}

export interface Found {
  readonly instruction: string;
  /** How many examples each call shows. */
  readonly examples: number;
  answer(messages: readonly string[]): Promise<Answers>;
}

export interface Method {
  readonly name: string;
  /** A plain method has no language model. */
  readonly side: "ours" | "peer" | "plain";
  /** An unoptimised start is no contestant, and a method that does not search is run once for all budgets. */
  readonly kind: "start" | "fixed" | "search";
  run(job: Job): Promise<Found>;
}

/**
 * The peers score each candidate on every validation row that they get, so all 60 would leave them a few candidates.
 * These settings did best of those tried on seeds 100 and 101 of the simulator, which no report uses.
 */
export function peerSettings({ validation, budget }: Job, optimizer: string) {
  const callsPerRow = optimizer === "mipro" ? 7 : 24;
  return { validation: validation.slice(0, Math.max(10, Math.round(budget / callsPerRow))), minibatch: 8 };
}
