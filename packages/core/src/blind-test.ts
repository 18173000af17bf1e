import type { Variables } from "./prompt/template.js";

/** A version, and the id of the model that runs it. */
export interface BlindSide {
  readonly name: string;
  readonly version: string;
  readonly number: number;
  readonly model: string;
}

/** A comparison of two prompts in which reviewers choose between their answers, without knowing whose is whose. */
export interface BlindTest {
  readonly id: string;
  readonly createdAt: number;
  readonly baseline: BlindSide;
  readonly candidate: BlindSide;
  /** Present where a model reviews the pairs in place of people: its id. */
  readonly judgedBy?: string;
  /** It ends with a verdict, or when no input is left. */
  readonly state: "open" | "ended";
  /** How near a verdict is, from 0 to 1. It does not tell which. */
  readonly nearness: number;
  readonly verdict: "better" | "worse" | "not-proven";
  readonly margin: number;
  /** Whether the candidate is proven to lose less than `margin`. */
  readonly noWorse: boolean;
  /** The share of inputs on which the candidate's answer is the better one, less the share on which the baseline's is. */
  readonly lift: number;
  /** It holds however often it is looked at, and allows for the worst on pairs that have no judgment. */
  readonly interval: readonly [number, number];
  readonly confidence: number;
  readonly look: number;
  /** The answers are long and nearly always differ, so the lift measures what reviewers prefer. */
  readonly isPreference: boolean;
  /** The verdict in words. */
  readonly sentence: string;
  /** Every choice that a reviewer made, skips too. */
  readonly judgments: number;
  /** The inputs that the test was given. */
  readonly inputs: number;
  /** Those that the verdict rests on. The five counts below divide them. */
  readonly rows: number;
  readonly same: number;
  readonly wins: number;
  readonly losses: number;
  readonly ties: number;
  /** Skipped, still with a reviewer, or lost by the provider. */
  readonly unjudged: number;
}

export type BlindChoice = "left" | "right" | "equal" | "skip";

/** Two answers to one input. Nothing in it tells which prompt gave which. */
export interface BlindPair {
  /** Its place in the test's order. */
  readonly number: number;
  readonly input: Variables;
  readonly left: string;
  readonly right: string;
}

/** What a reviewer is to do now. With no `pair`, the test has `ended` or is `waitingFor` something. */
export interface BlindTurn extends Pick<BlindTest, "judgments" | "nearness"> {
  readonly skips: number;
  /** The figures come only at the end, since how they move would tell whose answer was chosen. */
  readonly ended?: BlindTest;
  readonly pair?: BlindPair;
  readonly waitingFor?: "model" | "reviewers";
  readonly canUndo: boolean;
}

export interface Judgment extends BlindPair {
  readonly choice: BlindChoice;
  /** Absent for `equal` and `skip`, and while the test is open. */
  readonly preferred?: "baseline" | "candidate";
  /** Absent once the reviewer has been erased. */
  readonly reviewer?: string;
  readonly at: number;
}
