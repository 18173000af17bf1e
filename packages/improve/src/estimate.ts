import { costOf, createRenderer, definePrompt, type Prompt, textOfInput, variablesOf } from "@x/core";
import type { Row } from "@x/evaluator";
import { mean, sum } from "@x/stats";
import { dotpromptEngine } from "@x/versioning";
import type { Candidate, ImproveSetup } from "./options.js";
import { planRun } from "./plan-run.js";
import type { Run } from "./run.js";
import { baselineOf } from "./side.js";
import { sequenceOf } from "./stops.js";
import { reasoningTokens } from "./strategy-optimizer.js";

type Range = readonly [low: number, high: number];

/** What `improve` would use if nothing were cached. */
export interface ImproveEstimate {
  readonly model: string;
  readonly split: { readonly train: number; readonly validation: number; readonly holdout: number };
  /** The most that the search and the proof make, and the most in all, with retries. */
  readonly calls: { readonly search: number; readonly proof: number; readonly total: number };
  /** The fewest calls that a sequential proof would take. Absent where the holdout is too small for one to stop early. */
  readonly fewestForProof?: number;
  /** The most calls that running and scoring one row takes. They differ where strategies are tried. */
  readonly callsPerRow: { readonly baseline: number; readonly candidate: number };
  /** From no candidate being longer than the prompt, to all of them carrying eight examples and, under a strategy, long reasoning. */
  readonly tokens: Range;
  /** In US dollars, at the dearest of the run's models; `null` where a price is unknown. */
  readonly cost: Range | null;
  readonly warnings: readonly string[];
}

const bytesPerToken = 4;
/** Identifiers, numbers and many scripts take about three bytes a token. */
const denseText = 4 / 3;
const tokensPerMessage = 4;
const sampledRows = 100;
const examplesAtMost = 8;
/** Assumed where neither the rows nor `maxTokens` say how long an answer may be. */
const longAnswer = 256;

/** Works from the very plan that `improve` follows, and calls no model. */
export async function estimate(run: Run, prompts: Candidate["prompts"], setup: ImproveSetup): Promise<ImproveEstimate> {
  const { prompt } = baselineOf(run, prompts);
  if (run.task?.isOpaque)
    run.warn("A dry run does not start the task, so it assumes one call for each prompt on each row.");
  const { train, validation, holdout, calls, rewriter, perRow, reasons } = await planRun(run, prompt, setup, true);

  const [first, ...later] = sequenceOf(holdout).stops;
  if (/^embedding:(?!local:)/.test(setup.retrieverIds?.[0] ?? ""))
    run.warn("The tokens and the cost leave out embeddings: one for each row that is not in the cache.");
  const rows = train.slice(0, sampledRows);

  const render = await createRenderer(
    { ...asShown(prompt), strategy: undefined, context: undefined, roles: undefined },
    { dotprompt: dotpromptEngine },
  );
  // A task may fill some variables itself, with text whose length is not known here.
  const blanks = Object.fromEntries(variablesOf(prompt).map((name) => [name, ""]));
  const unplaced = "history" in blanks ? {} : { history: undefined };
  const requests = await Promise.all(rows.map((row) => render({ ...blanks, ...row.input, ...unplaced })));
  const input = mean(requests.map(({ messages }) => sum(messages.map(({ content }) => tokensIn(content)))));
  const answer = mean(rows.map((row) => tokensIn(row.expected ?? "")));
  const inputOf = ({ input }: Row) => textOfInput(input, Object.keys(input));
  const example = answer + mean(rows.map((row) => tokensIn(inputOf(row))));

  const planned = calls.search + calls.proof;
  const low = { inputTokens: input, outputTokens: answer };
  const reply = (prompt.settings?.maxTokens ?? Math.max(2 * answer, longAnswer)) + (reasons ? reasoningTokens : 0);
  // Each call of a strategy repeats the replies before it: on average, half of a row's.
  const repeated = reasons ? (reply * (perRow.candidate - 1)) / 2 + longAnswer : 0;
  const high = {
    inputTokens: denseText * (input + examplesAtMost * example + repeated),
    outputTokens: reply,
  };

  const prices = [run.model, run.judge, rewriter, setup.candidateModel ?? run.model].map((model) => model.price);
  // One call is priced and then multiplied, since a rate can depend on the length of a call's input.
  const cost = (usage: typeof low) => planned * Math.max(...prices.map((price) => (price ? costOf(usage, price) : 0)));
  const tokens = (usage: typeof low) => Math.round(planned * (usage.inputTokens + usage.outputTokens));
  return {
    model: run.model.id,
    split: { train: train.length, validation: validation.length, holdout: holdout.length },
    calls,
    fewestForProof: later.length > 0 ? (first?.rows ?? 0) * (perRow.baseline + perRow.candidate) : undefined,
    callsPerRow: perRow,
    tokens: [tokens(low), tokens(high)],
    cost: prices.includes(undefined) ? null : [cost(low), cost(high)],
    warnings: run.report().warnings,
  };
}

/** The prompt with as many examples as an input is shown, so that it renders without a retriever. */
function asShown(prompt: Prompt): Prompt {
  const { examples } = prompt;
  return examples?.nearest
    ? definePrompt({ ...prompt, examples: examples.pool.slice(0, examples.nearest.count) })
    : prompt;
}

function tokensIn(text: string): number {
  return Buffer.byteLength(text) / bytesPerToken + tokensPerMessage;
}
