export interface Tokenizer {
  readonly id: string;
  /** The tokens of `text` alone, with no chat framing. Counts are not additive: count joined text after joining it. */
  count(text: string): number;
}
