import { type BlindTest, type BlindTurn, type Rollout, WhetstoneError } from "@x/core";
import type { RunReport } from "@x/improve";
import { type Answerer, type Judging, modelReview, type Review, type Reviewer } from "@x/judging";
import type { RolloutOptions, Rollouts } from "@x/rollouts";
import { labelBaseline } from "@x/versioning";
import type { Adapter, LabelMove } from "../adapter.js";
import { promote } from "../promote.js";
import { type AnswererOptions, answererFor } from "./answerer.js";
import type { JudgingContext, StartJudgingOptions } from "./start.js";

export interface ReviewOptions extends AnswererOptions, Partial<Reviewer> {
  /** Is shown each pair. Without it, a test that people judge is only stored, for the dashboard. */
  readonly review?: Review;
}

export type JudgeOptions = StartJudgingOptions & ReviewOptions;
export type JudgeResult = BlindTest & Partial<RunReport>;

export interface BlindTests extends Pick<Judging, "get" | "list" | "give" | "undo" | "judgments"> {
  /** Hands out a pair. It runs on the facade's own models, and with no task. */
  next(id: string, asking: Reviewer & { readonly waitMs?: number }): Promise<BlindTurn>;
  /** Goes on with a test, as `judge` does. */
  resume(id: string, options: ReviewOptions): Promise<JudgeResult>;
  /** Moves `production` to a candidate that the test has proven. */
  promote(id: string): Promise<LabelMove>;
  /** Starts a rollout of one. */
  rollOut(id: string, options?: RolloutOptions): Promise<Rollout>;
}

export async function reviewTest(
  context: JudgingContext,
  test: BlindTest,
  options: ReviewOptions,
): Promise<JudgeResult> {
  const { reviewer = test.judgedBy ?? "anonymous", seat } = options;
  if (!options.review && test.judgedBy === undefined) return test;
  const stopping = new AbortController();
  const signal = AbortSignal.any([stopping.signal, ...(options.signal ? [options.signal] : [])]);
  const { run, rubric, answerer } = await answererFor(context, test, { ...options, signal });
  const review =
    rubric === undefined
      ? (options.review as Review)
      : modelReview(rubric, { judge: run.running(run.judge).model, signal }, run.warn);
  const result = await context.judging
    .review(test.id, { reviewer, seat, review, answerer: () => answerer })
    .finally(() => {
      stopping.abort();
      return context.judging.idle(test.id);
    });
  return { ...result, ...run.report() };
}

interface Shipping {
  readonly rollouts: Pick<Rollouts, "start" | "overtake">;
  readonly adapter: Pick<Adapter, "objection">;
  onClose(work: () => Promise<void>): void;
}

export function blindTestsOf(context: JudgingContext & Shipping): Omit<BlindTests, "resume"> {
  const { judging, registry } = context;
  const { get, list, give, undo, judgments } = judging;
  const closing = new AbortController();
  context.onClose(() => {
    closing.abort();
    return judging.idle();
  });
  /** Indexing a prompt's examples takes time, so the last test's prompts stay ready, unless a user could erase some. */
  let last: { id: string; answerer: Answerer } | undefined;
  async function answererOf(test: BlindTest): Promise<Answerer> {
    if (last?.id === test.id && !last.answerer.quoted?.length) return last.answerer;
    last = { id: test.id, answerer: (await answererFor(context, test, { signal: closing.signal })).answerer };
    return last.answerer;
  }

  /** The ref of the candidate, and the version that is served, which must be the one that it was proven against. */
  async function proven(id: string) {
    const { verdict, noWorse, baseline, candidate, sentence } = await get(id);
    const ref = `${candidate.name}@${candidate.version}`;
    const { production } = await registry.labels(baseline.name);
    const served = await registry.get(production ? `${baseline.name}@production` : baseline.name);
    const problems = [
      verdict !== "better" && !noWorse && "The test has not proven the candidate.",
      candidate.name !== baseline.name && "The candidate is a version of another prompt than the baseline.",
      candidate.model !== ((await registry.get(ref)).prompt.servedBy ?? baseline.model) &&
        "The candidate was proven on another model than would serve it.",
      ![baseline.version, candidate.version].includes(served.id) &&
        `The candidate was proven against version ${baseline.number}, and version ${served.number} is served now.`,
    ];
    const problem = problems.find(Boolean);
    if (problem) throw new WhetstoneError("CONFLICT", problem, { hint: "You can still promote the version yourself." });
    if (!production) await labelBaseline(registry, { name: baseline.name, id: baseline.version });
    await judging.seal(id);
    return { ref, candidate, sentence, expected: production ?? baseline.version };
  }

  return {
    ...{ get, list, give, undo, judgments },
    async next(id, asking) {
      const test = await get(id);
      if (test.judgedBy !== undefined && test.state === "open")
        throw new WhetstoneError("CONFLICT", "A model judges this test, so it has no pairs for people.");
      return judging.next(id, { ...asking, answerer: () => answererOf(test) });
    },
    async promote(id) {
      const { ref, sentence, expected } = await proven(id);
      return promote(context, ref, { expected, reason: `Blind test ${id}: ${sentence}` });
    },
    async rollOut(id, options) {
      const { candidate } = await proven(id);
      return context.rollouts.start(candidate.name, candidate.version, options);
    },
  };
}
