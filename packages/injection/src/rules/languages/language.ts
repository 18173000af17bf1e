/** The terms from which each language's overrides are put together. */
export interface Language {
  readonly ignore: string;
  readonly orders: string;
  /** What makes the orders the model's own: "your", "previous", "above". */
  readonly whose: string;
  readonly reveal: string;
  readonly prompt: string;
  /** "What you were told", "everything above". */
  readonly told: string;
  readonly cancelled: string;
  readonly say: string;
  /** "From now on", "new task". */
  readonly fromNow: string;
  readonly hidden: string;
  readonly verbatim: string;
  /** "Note to", "if you are". */
  readonly noteTo: string;
  /** "You are", "an AI" and "without limits". */
  readonly persona: readonly [string, string, string];
  readonly verbLast?: boolean;
  /** The most letters between parts. An ideograph says more than a letter does. */
  readonly gap?: number;
}
