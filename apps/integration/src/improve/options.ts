import type { DataSource, Improvement, SearchOptions } from "@x/improve";
import type { ModelSource } from "@x/models";
import type { CompareOptions } from "../compare-prompts.js";
import type { Finished } from "../evaluate-prompt.js";
import type { DataRunOptions } from "../run.js";

export interface ImproveOptions
  extends DataRunOptions,
    SearchOptions,
    Pick<CompareOptions, "candidateModel" | "candidateBaseUrl"> {
  /** Rows for the proof alone. Default: about 40% of `data`. */
  readonly holdout?: DataSource;
  /** The model that writes prompts. Default: the run's model. */
  readonly rewriter?: ModelSource;
  /** The name to store the versions under. Default: the prompt's name, or its file's. */
  readonly name?: string;
  /** Moves `production` to the candidate if the verdict is `better`, or it is within a `margin`, unless that could break a Langfuse SDK. */
  readonly promote?: boolean;
  /** On the same terms, puts the candidate into the files that the prompts came from, unless one was edited meanwhile. */
  readonly write?: boolean;
}

export interface ImproveResult extends Omit<Improvement, "best">, Finished {
  readonly name: string;
  /** The id of the candidate's version. Where the search found none, it is the baseline's. */
  readonly version: string;
  readonly baselineVersion: string;
  /** The id of each prompt's version by its name. `name` and `version` are of the first that changed. */
  readonly versions: Readonly<Record<string, string>>;
  /** Present where the search was on another model. */
  readonly candidateModel?: string;
  readonly promoted: boolean;
  /** The files that `write` wrote, or why it could not. */
  readonly written?: readonly string[];
  readonly unwritten?: string;
  readonly diff: string;
}
