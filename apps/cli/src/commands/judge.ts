import { hostname, userInfo } from "node:os";
import { type BlindTest, counted, WhetstoneError } from "@x/core";
import type { JudgeResult, Review, RunReport, Whetstone } from "@x/integration";
import type { DataFlags } from "../flags.js";
import { linesReview } from "../judging/lines.js";
import { runOptions, withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { blindTestLines, judgeCommand, refOf } from "../print/blind-test.js";
import { usageLine } from "../print/comparison.js";
import type { Status } from "../print/status.js";
import { shellWord } from "../print/text.js";
import { promptSource } from "../prompt-source.js";

interface Flags extends Partial<Omit<DataFlags, "scorer">> {
  readonly scorer?: string;
  readonly margin?: number;
  readonly reviewer?: string;
  readonly stdio?: boolean;
  readonly later?: boolean;
  readonly rubric?: string;
  readonly candidateModel?: string;
  readonly promote?: boolean;
  readonly rollout?: boolean;
}

const refuse = (problem: string, hint?: string) => new WhetstoneError("INVALID_ARGUMENT", problem, { hint });

export async function run(first: string | undefined, second: string | undefined, flags: Flags): Promise<Outcome> {
  const { data, group, scorer, margin, rubric, seed, candidateModel } = flags;
  const starting = { group, scorer, margin, rubric, seed };
  if (second === undefined ? Object.values({ data, ...starting }).some((each) => each !== undefined) : !data)
    throw refuse("A new test takes a baseline, a candidate and --data.", "To go on with one, give its id alone.");

  return withWhetstone(flags, async (whetstone, status) => {
    if (first === undefined) return listOutcome((await whetstone.blindTests.list()).items);
    const { task, judge, budget, onWarning } = runOptions({ ...flags, scorer: undefined }, status);
    const running = { task, judge, budget, onWarning, candidateModel };
    const test = await (second === undefined || !data
      ? whetstone.blindTests.get(first)
      : whetstone.judge(promptSource(first), promptSource(second), { ...running, ...starting, data }));
    const isAsked = test.state === "open" && !flags.later && rubric === undefined;
    const reviewing = isAsked && test.judgedBy === undefined ? await reviewingFor(test, flags, status) : undefined;
    const reviewer = test.judgedBy ?? flags.reviewer ?? userInfo().username;
    // Each terminal has its own shell, so two people on one account are two reviewers.
    const asking = {
      ...running,
      reviewer,
      seat: `${reviewer}@${hostname()}:${process.ppid}`,
      review: reviewing?.review,
    };
    const result: JudgeResult = isAsked
      ? await whetstone.blindTests.resume(test.id, asking).finally(reviewing?.close)
      : test;

    const { lines, failure, ...shipped } = await ship(whetstone, result, flags, status);
    const json = { ...result, ...shipped };
    const usage = result.calls === undefined ? [] : [usageLine(result as RunReport)];
    const text = [...(reviewing ? [""] : []), ...blindTestLines(result), ...lines, ...usage].join("\n");
    return { json, text: flags.stdio ? JSON.stringify(json) : text, failure };
  });
}

async function reviewingFor(
  { id }: BlindTest,
  flags: Flags,
  status: Status,
): Promise<{ review: Review; close(): void }> {
  if (flags.stdio) return linesReview();
  if (process.stdin.isTTY) return (await import("../judging/terminal.js")).terminalReview(status.end);
  throw refuse(
    `The test ${id} is stored and has no verdict yet, and there is no terminal to judge it in.`,
    "Use the dashboard, or --stdio for a program. To store a test without judging it, add --later.",
  );
}

/** A failure to ship must not cost the verdict, so it is returned. */
async function ship({ blindTests, prompts }: Whetstone, test: BlindTest, flags: Flags, status: Status) {
  const { id, state, noWorse, judgedBy, baseline, candidate } = test;
  const again = (...words: string[]) => judgeCommand([id, ...words], { ...flags, scorer: undefined });
  const confirming = judgedBy ? ["To confirm it with people, run the same command without --rubric."] : [];
  if (state === "open")
    return { lines: [`The test is open, in the dashboard too. To go on: ${again()}`], promoted: false };
  if (!noWorse) return { lines: test.verdict === "worse" ? confirming : [], promoted: false };
  if ((await prompts.labels(candidate.name)).production === candidate.version)
    return { lines: [`${refOf(candidate)} is in production.`], promoted: false };
  try {
    if (flags.rollout) {
      const { id: rollout } = await blindTests.rollOut(id);
      return { lines: [`Started the rollout ${rollout} of ${refOf(candidate)}.`], promoted: false, rollout };
    }
    if (!flags.promote)
      return { lines: [...confirming, `To ship it: whetstone judge ${id} --promote, or --rollout`], promoted: false };
    const { warning } = await blindTests.promote(id);
    if (warning) status.warn(warning);
    const undoing = `To undo: whetstone rollback ${shellWord(baseline.name)}`;
    return { lines: [`${refOf(candidate)} is now in production. ${undoing}`], promoted: true };
  } catch (error) {
    if (!(error instanceof WhetstoneError)) throw error;
    return { lines: [], promoted: false, failure: error.message };
  }
}

function listOutcome(items: readonly BlindTest[]): Outcome {
  const lines = items.map(
    ({ id, baseline, candidate, state, verdict, judgments, judgedBy }) =>
      `${id}  ${refOf(baseline)} against ${refOf(candidate)}  ${state === "open" ? "open" : verdict}, ${counted(judgments, "judgment")}${judgedBy ? ` by ${judgedBy}` : ""}`,
  );
  return {
    json: { items },
    text: lines.join("\n") || "There is no blind test. Start one: whetstone judge BASELINE CANDIDATE --data INPUTS",
  };
}
