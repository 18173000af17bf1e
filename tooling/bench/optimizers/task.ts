export interface Labelled {
  readonly message: string;
  /** The right answer: a label, a JSON object or a phrase. */
  readonly label: string;
}

/** Every method starts from the same instruction, and gets the same rows. */
export interface Task {
  readonly name: string;
  readonly instruction: string;
  /** How a reply is graded: by the first label that it names, by its fields, or by the F1 of its words. */
  readonly kind: "labels" | "fields" | "phrase";
  /** Empty unless the answers are labels. */
  readonly labels: readonly string[];
  readonly train: readonly Labelled[];
  readonly validation: readonly Labelled[];
  readonly holdout: readonly Labelled[];
}
