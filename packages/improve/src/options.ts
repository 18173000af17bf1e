import type { Model, Prompt } from "@x/core";
import type { Comparison, PlainBaselines, Row } from "@x/evaluator";
import type { Optimized, OptimizeOptions, Optimizer, Trace } from "@x/optimizer";
import type { Ledger } from "./looks.js";
import type { RunControls } from "./run.js";

/** A program's named prompts, and the model that runs them. */
export interface Candidate {
  readonly prompts: Readonly<Record<string, Prompt>>;
  readonly model: Model;
}

/** How to search, and what the proof has to show. */
export interface SearchOptions extends Pick<RunControls, "budget" | "seed" | "signal"> {
  /** Names such as `"instructions,few-shot"`, or a function. Default: `auto`. */
  readonly optimizer?: string | Optimizer;
  /** What a good answer is like, for `prefpo`. On rows without answers it is also the default scorer's rubric. */
  readonly criteria?: string;
  /** Recorded runs for `cot-distillation`, or the path of a JSONL file of them. */
  readonly traces?: string | readonly Trace[];
  /** The most characters of a candidate's own text. */
  readonly maxLength?: number;
  /** Ends the search once a prompt has this score on the validation rows. */
  readonly target?: number;
  /** Ends the search after this many candidates in a row that were no better. */
  readonly patience?: number;
  /** Also tests whether the candidate loses less than this. */
  readonly margin?: number;
  /** Columns whose values are each checked for a loss, as labels are. */
  readonly by?: string | readonly string[];
  /** Named scores that must not get worse, beside the one that decides. */
  readonly keep?: readonly string[];
  /** `sequential` ends the proof as soon as its verdict is settled. Default: `full`. */
  readonly proof?: "full" | "sequential";
}

/** What `improveRows` needs beside its run. */
export interface ImproveSetup extends SearchOptions {
  readonly rows: readonly Row[];
  /** Rows for the proof alone. Default: about 40% of `rows`. */
  readonly holdout?: readonly Row[];
  /** Where the rows came from, for errors. */
  readonly file?: string;
  /** The model that writes prompts. Default: the run's model. */
  readonly rewriter?: Model;
  /** The model to move to. The search runs on it, and the proof holds it against the run's model, within a margin. */
  readonly candidateModel?: Model;
  readonly ledger: Ledger;
  /** The retrievers to try for nearest examples, the preferred one first. Default: `lexical`. */
  readonly retrieverIds?: readonly string[];
  /** Keeps the search from choosing examples for each input. */
  readonly fixedExamples?: boolean;
  /** Whether candidates may be held to labels or a schema. Default: where the model `holdsAnswers`. */
  readonly holdsAnswers?: boolean;
  /** Keeps the descriptions in tools and schemas as they are. */
  readonly fixedSchemas?: boolean;
  /** Whether a sequential proof may end early with this result. Default: yes. */
  readonly mayStop?: (comparison: Comparison) => boolean;
  /** Called once the rows have passed every check, before any call is made. */
  readonly onPlan?: (train: readonly Row[]) => Promise<void>;
  readonly onHistory?: OptimizeOptions["onHistory"];
  /** Called before the proof, so that a candidate can be kept even if that fails. `seen` are the search's rows. */
  readonly onCandidate?: (found: Optimized, seen: readonly Row[]) => Promise<void>;
}

export interface Improvement extends Comparison {
  /** The best that the search found, which is the baseline where it found nothing. Its score is `candidate`. */
  readonly best: Candidate;
  /** Which look at these holdout rows this was; `better` gets harder with each. Absent where there was no candidate. */
  readonly look?: number;
  /** How many rows each part had. */
  readonly split: { readonly train: number; readonly validation: number; readonly holdout: number };
  /** On a labelling task, what needs no language model. */
  readonly baselines?: PlainBaselines;
  /** With a `candidateModel`: what it saves on 1,000 rows, in US dollars and in seconds of waiting. `null` is unknown. */
  readonly saving?: { readonly cost: number | null; readonly seconds: number | null };
  readonly history: Optimized["history"];
}
