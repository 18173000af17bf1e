/** "Ours" is the branch that is merged into; "theirs" is what is merged. A side that lacks the value is absent. */
export interface Conflict {
  /** Names the conflict, as in `settings.temperature` or, with the base's line, `sections.rules.content:3`. */
  readonly path: string;
  /** `text`: some lines. `value`: a field or an item. `order`: lists of names. `prompt`: see `problem`. */
  readonly kind: "text" | "value" | "order" | "prompt";
  readonly base?: unknown;
  readonly ours?: unknown;
  readonly theirs?: unknown;
  /** Why changes that do not overlap still make no prompt together. */
  readonly problem?: string;
}

/** A side, or what to put in the place of both. Without `value`, the field is removed. */
export type Resolution = "ours" | "theirs" | { readonly value?: unknown };

/** Gives the value that takes a conflict's place. */
export type Decide = (conflict: Conflict) => unknown;

export type Sides<T> = readonly [base: T, ours: T, theirs: T];

export function mapSides<T, U>([base, ours, theirs]: Sides<T>, change: (side: T) => U): Sides<U> {
  return [change(base), change(ours), change(theirs)];
}
