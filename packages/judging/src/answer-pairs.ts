import type { Prompt } from "@x/core";
import { createRowRunner, type Row, type RowResult, type RunOptions, type Scorer } from "@x/evaluator";
import type { Answer, Pair } from "./stored.js";

/** Runs both prompts of a test. */
export interface Answerer {
  /** How many inputs to give it at once. */
  readonly batch: number;
  /** The ids of the feedback that the prompts' examples came from. */
  readonly quoted?: readonly string[];
  /** For each row its two answers, or nothing where they are the same, or the provider's error. */
  answer(rows: readonly Row[]): Promise<(Pick<Pair, "answers"> & Pick<RowResult, "error">)[]>;
}

type Side = readonly [prompt: Prompt, options: RunOptions];

const mostAtOnce = 4;

/** @param scorer Two answers are the same if it takes each for the other. Without one, their texts must be the same. */
export function answererOf(
  baseline: Side,
  candidate: Side,
  scorer?: Scorer,
  warn?: (warning: string) => void,
): Answerer {
  const runnerOf = ([prompt, options]: Side) => createRowRunner(prompt, { ...options, scorer: () => ({ score: 1 }) });
  const [first, second] = [runnerOf(baseline), runnerOf(candidate)];
  const { concurrency = mostAtOnce } = baseline[1];
  const told = new Set<string>();
  return {
    batch: Math.min(mostAtOnce, concurrency),
    async answer(rows) {
      const [before, after] = [await first(rows), await second(rows)];
      return Promise.all(
        before.map(async (ours, at) => {
          const theirs = after[at] as RowResult;
          const error = ours.error ?? theirs.error;
          if (error) return { error };
          const failure = ours.failure ?? theirs.failure;
          // Which side it was would tell the reviewer whose answer is whose.
          if (failure && !told.has(failure.cause) && told.add(failure.cause))
            warn?.(`Some answers fail, and are shown as that. The first: ${failure.message}`);
          const answers = { baseline: shown(ours), candidate: shown(theirs) };
          const isWhole = !answers.baseline.isPartial && !answers.candidate.isPartial;
          const isSame =
            answers.baseline.text === answers.candidate.text ||
            (isWhole && scorer && (await accepts(scorer, ours, theirs)) && (await accepts(scorer, theirs, ours)));
          return isSame ? {} : { answers };
        }),
      );
    },
  };
}

/** An answer that failed goes to the reviewer too, since the other one may be no better. */
function shown({ output = "", trace = [], failure }: RowResult): Answer {
  const calls = trace.map((step) => `${step.tool}(${JSON.stringify(step.arguments ?? {})})`);
  const lines = [...calls, output.trim(), failure && `(This answer failed: ${failure.cause}.)`];
  return { text: lines.filter(Boolean).join("\n"), ...((failure || calls.length > 0) && { isPartial: true }) };
}

async function accepts(scorer: Scorer, { output = "", row }: RowResult, other: RowResult): Promise<boolean> {
  try {
    const reply = { output: other.output ?? "" };
    const expected = scorer.answerIn?.(reply) ?? reply.output;
    return (await scorer({ output, expected, input: row.input, columns: row.columns })).score === 1;
  } catch {
    // A scorer throws on what cannot be an answer, such as a text with no number. A person has to read that.
    return false;
  }
}
