/** A query, a tool call or a named computation on the way to a solution, in the shape that `cot-distillation` reads. */
export interface Step {
  readonly tool: string;
  readonly arguments?: unknown;
  readonly result?: unknown;
  /** What the model wrote beside a tool call. */
  readonly reasoning?: string;
  readonly error?: string;
  /** For a stored prompt: the id to give feedback on. */
  readonly execution?: string;
}

/** Steps joined without copying, so that siblings share what came before them. */
export type Steps = Step | readonly [Steps, Steps];

export function join(earlier: Steps | undefined, later: Steps | undefined): Steps | undefined {
  return earlier && later ? [earlier, later] : (earlier ?? later);
}

export function flatten(steps: Steps | undefined): Step[] {
  const flat: Step[] = [];
  const waiting = [steps];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    if ("tool" in next) flat.push(next);
    else waiting.push(next[1], next[0]);
  }
  return flat;
}

export interface Solution<T> {
  readonly value: T;
  /** From the factors and values on its path. */
  readonly confidence: number;
  /** Whether it rests on a default of `nofail`. */
  readonly isDefault: boolean;
  readonly steps: readonly Step[];
}
