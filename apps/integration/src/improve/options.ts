import type { Comparison, PlainBaselines } from "@x/evaluator";
import type { Candidate, Optimizer, Trace } from "@x/optimizer";
import type { ModelSource } from "../context.js";
import type { DataRunOptions, RunReport } from "../run.js";
import type { DataSource } from "../sources.js";

export interface ImproveOptions extends DataRunOptions {
  /** Rows for the proof alone. Default: about 40% of `data`. */
  readonly holdout?: DataSource;
  /** Names such as `"instructions,few-shot"`, or a function. Default: `auto`. */
  readonly optimizer?: string | Optimizer;
  /** What a good answer is like, for `prefpo`. On rows without answers it is also the default scorer's rubric. */
  readonly criteria?: string;
  /** Recorded runs for `cot-distillation`, or the path of a JSONL file of them. */
  readonly traces?: string | readonly Trace[];
  /** The model that writes prompts. Default: the run's model. */
  readonly rewriter?: ModelSource;
  /** The most characters of a candidate's own text. */
  readonly maxLength?: number;
  /** Ends the search once a prompt has this score on the validation rows. */
  readonly target?: number;
  /** Ends the search after this many candidates in a row that were no better. */
  readonly patience?: number;
  /** Also tests whether the candidate loses less than this, and lets `promote` ship it if so. */
  readonly margin?: number;
  /** Columns whose values are each checked for a loss, as labels are. */
  readonly by?: string | readonly string[];
  /** The name to store the versions under. Default: the prompt's name, or its file's. */
  readonly name?: string;
  /** Moves `production` to the candidate if the verdict is `better`, unless that could break a Langfuse SDK. */
  readonly promote?: boolean;
}

export interface ImproveResult extends Comparison, RunReport {
  /** The id of the stored run. */
  readonly run: string;
  readonly name: string;
  /** The id of the candidate's version. Where the search found none, it is the baseline's. */
  readonly version: string;
  readonly baselineVersion: string;
  readonly promoted: boolean;
  /** Which look at these holdout rows this was; `better` gets harder with each. Absent where there was no candidate. */
  readonly look?: number;
  readonly diff: string;
  /** How many rows each part had. */
  readonly split: { readonly train: number; readonly validation: number; readonly holdout: number };
  /** On a labelling task, what needs no language model. */
  readonly baselines?: PlainBaselines;
  readonly history: readonly Candidate[];
}
