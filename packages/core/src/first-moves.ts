import type { Move } from "./ports/prompt-store.js";

/** Each ref's first move, which is the one that a store holds against where the ref is. */
export const firstMoves = (moves: readonly Move[]): Move[] =>
  moves.filter(
    (move) =>
      move === moves.find(({ name, kind, ref }) => name === move.name && kind === move.kind && ref === move.ref),
  );
