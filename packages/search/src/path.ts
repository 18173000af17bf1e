import { WhetstoneError } from "@x/core";
import { brief, sketch } from "./sketch.js";
import { isStrategy } from "./strategy.js";
import type { Effect, Strategy } from "./types.js";

/** An item of a list is remembered by its place, so that each replay gets a fresh one that it may change. */
export type Answer =
  { readonly index: number } | { readonly value: unknown; readonly threw?: boolean; readonly sketch?: string };

/** The answers that lead to a node, last first. It holds no node, so a finished subtree can be collected. */
export interface Path {
  readonly before?: Path;
  readonly signature: string;
  readonly answer: Answer;
}

/** A strategy that is waiting at `next`. */
export interface Paused {
  readonly generator: Strategy<unknown>;
  readonly next: IteratorResult<Effect, unknown>;
}

export function remember(value: unknown): Answer {
  return typeof value === "object" && value !== null ? { value, sketch: sketch(value) } : { value };
}

export function signatureOf(effect: Effect): string {
  switch (effect?.kind) {
    case "branch":
      return `${effect.name} over ${sketch("open" in effect.choices ? (effect.choices.inputs ?? {}) : effect.choices)}`;
    case "factor":
    case "value":
      return `${effect.kind}(${Math.exp(effect.log)})`;
    case "compute":
      return `compute(${effect.name ?? ""})`;
    case "step":
      return `the step ${effect.step.tool}`;
    case "fail":
      return "fail()";
    default:
      throw new WhetstoneError("INVALID_ARGUMENT", `A strategy yielded ${brief(sketch(effect))}.`, {
        hint: "Write yield*, with the star, before branch, fail, factor, value and compute.",
      });
  }
}

export function begin(strategy: () => Strategy<unknown>): Paused {
  const generator = typeof strategy === "function" ? strategy() : undefined;
  if (isStrategy(generator)) return { generator, next: generator.next() };
  throw new WhetstoneError("INVALID_ARGUMENT", "A strategy must be a function that returns a generator.", {
    hint: "Pass () => solve(input), where solve is a function* that is not async. Await inside compute().",
  });
}

export function resume({ generator, next }: Paused, answer: Answer): Paused {
  if ("index" in answer) {
    const { choices } = next.value as { choices: readonly unknown[] };
    return { generator, next: generator.next(choices[answer.index]) };
  }
  return { generator, next: answer.threw ? generator.throw(answer.value) : generator.next(answer.value) };
}

/** Generators cannot be copied, so a sibling starts the strategy again and gives it the answers of `path`, up to `last`. */
export function replay(strategy: () => Strategy<unknown>, path: Path | undefined, last: string): Paused {
  const trail: Path[] = [];
  for (let at = path; at; at = at.before) trail.push(at);
  let paused = begin(strategy);
  for (const [at, { signature, answer }] of trail.reverse().entries()) {
    expect(paused, signature, at);
    if ("sketch" in answer && sketch(answer.value) !== answer.sketch) {
      throw new WhetstoneError("REPLAY_DIVERGED", `The strategy changed the value that ${brief(signature)} gave it.`, {
        hint: "Paths share that value, so copy it before you change it.",
      });
    }
    paused = resume(paused, answer);
  }
  expect(paused, last, trail.length);
  return paused;
}

function expect({ next }: Paused, signature: string, at: number): void {
  const now = next.done ? "its end" : signatureOf(next.value);
  if (now === signature) return;
  throw new WhetstoneError(
    "REPLAY_DIVERGED",
    `The strategy behaved differently on replay: step ${at + 1} was ${brief(signature)} and is now ${brief(now)}.`,
    { hint: "Make a new generator on each call, and move randomness, clocks and outside state into compute()." },
  );
}
