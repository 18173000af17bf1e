import type { Message, ModelSettings, Prompt, Random } from "@x/core";
import type { Row, RowResult } from "@x/evaluator";

/** A prompt. In a program it is the first, and `beside` has the others by name; absent, they are those of the best so far. */
export interface Subject {
  readonly prompt: Prompt;
  readonly beside?: Readonly<Record<string, Prompt>>;
}

export interface Proposal extends Subject {
  /** How it was made, in a few words, for the history. */
  readonly origin: string;
}

/** All that an optimiser can see and do. The holdout is not in it. */
export interface Search {
  /** The best prompt so far: at first the original. */
  readonly best: Prompt;
  /** Present where a task asks for prompts by name: the name of `best`, and the best of the others. */
  readonly program?: { readonly name: string; readonly beside: Readonly<Record<string, Prompt>> };
  readonly train: readonly Row[];
  readonly validationRows: number;
  /** Where set, only the section of this name may be rewritten. */
  readonly section?: string;
  /**
   * How many more rows this optimiser may run; a question to `ask` costs at most as much as one. Going past the budget
   * ends the search, with `best` kept.
   */
  readonly callsLeft: number;
  /** The ids of the retrievers that examples may be chosen with, the preferred one first. */
  readonly retrievers: readonly string[];
  /** Whether a prompt may be held to labels or a schema, since the model enforces them. */
  readonly holdsAnswers?: boolean;
  /** The descriptions in tools and schemas must stay as they are. */
  readonly fixedSchemas?: boolean;
  /** Where set, the search ends once `best` has been validated at this score. */
  readonly target?: number;
  readonly random: Random;
  /** The latest result of each training row that any prompt has run on. */
  readonly results: readonly RowResult[];
  /** Runs a prompt on training rows. A row that it has run on before costs nothing. */
  run(prompt: Prompt, rows: readonly Row[], beside?: Subject["beside"]): Promise<RowResult[]>;
  /**
   * Scores an admissible proposal on the first `rows` validation rows; a failed row is `undefined`. Only the numbers
   * come back, so that no prompt can be written from these rows.
   */
  validate(proposal: Proposal, rows: number): Promise<(number | undefined)[]>;
  /** Makes an admissible proposal `best` without a race, for optimisers that choose by something else than the score. */
  accept(proposal: Proposal): void;
  /** Tells the user something about how the search went. */
  warn(warning: string): void;
  /** Asks the model that writes prompts. Asking the same again draws a new sample; a failed or cut-off reply gives `undefined`. */
  ask(messages: readonly Message[], settings?: ModelSettings): Promise<string | undefined>;
  /** Whether a prompt keeps the rules. Asking leaves no entry in the history. */
  allows(prompt: Prompt): boolean;
  /** Whether a proposal is new and keeps the rules. One that breaks them enters the history with the reason. */
  admit(proposal: Proposal): boolean;
  /** Races admissible proposals against `best` on validation rows, within `calls`; the winner becomes `best`. */
  challenge(proposals: readonly Proposal[], calls?: number): Promise<void>;
}

/** An optimiser proposes prompts through the search that it is given. There is nothing to register or inherit. */
export type Optimizer = (search: Search) => Promise<void>;

/** One entry of a search's history. */
export interface Candidate extends Proposal {
  /** Calls spent when it was proposed. */
  readonly calls: number;
  /** Calls spent when it got its `score`. */
  readonly scoredAt?: number;
  /** Why it was never run. */
  readonly rejected?: string;
  /** Its mean on the validation rows that it reached. It was chosen on these, so this is no proof. */
  readonly score?: number;
  readonly rows: number;
  /** It is the one that the search ended with. */
  readonly chosen?: true;
}
