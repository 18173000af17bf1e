export interface Labelled {
  readonly message: string;
  readonly label: string;
}

/** A labelling task. Every method starts from the same instruction, which lists the labels, and gets the same rows. */
export interface Task {
  readonly name: string;
  readonly instruction: string;
  readonly labels: readonly string[];
  readonly train: readonly Labelled[];
  readonly validation: readonly Labelled[];
  readonly holdout: readonly Labelled[];
}
