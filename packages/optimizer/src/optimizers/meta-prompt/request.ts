import { WhetstoneError } from "@x/core";
import type { RowResult } from "@x/evaluator";
import { isMistake } from "../common/probe.js";
import { fenced, paragraphs, replyFormat, rewriteRules, shownInstruction, shownResult } from "../common/requests.js";

export type MetaPromptStrategy = "iterative" | "analytical" | "creative";

export interface MetaPromptSwitches {
  /** Tells the rewriter to keep the task, the language and the answer's form, and to stay short. Default: true. */
  readonly includeConstraints?: boolean;
  /** Shows the rewriter rows that went wrong. Without it, it sees only how many did. Default: true. */
  readonly includeExamples?: boolean;
}

/** An instruction, and how the prompt that holds it did on some rows. */
export interface Findings {
  readonly instruction: string;
  readonly results: readonly RowResult[];
}

const tasks: Record<MetaPromptStrategy, string> = {
  iterative: "Improve the instruction below by one small change, aimed at its commonest fault. Keep the rest of it.",
  analytical: "Rewrite the instruction below so that it removes the cause of each of its faults, by general rules.",
  creative: "Write a new instruction for the same task as the one below, with another structure and another angle.",
};
const constraints =
  "Keep the task, the language and the form of the answer. State general rules, and use no more words than they need.";
const mistakesShown = 6;

export function requireStrategy(strategy: string): void {
  if (Object.hasOwn(tasks, strategy)) return;
  throw new WhetstoneError("INVALID_ARGUMENT", `There is no meta-prompt strategy "${strategy}".`, {
    hint: `Choose from: ${Object.keys(tasks).join(", ")}.`,
  });
}

export function rewriteRequest(
  findings: Findings,
  strategy: MetaPromptStrategy,
  { analysis, ...switches }: MetaPromptSwitches & { analysis?: string } = {},
): string {
  return paragraphs(
    tasks[strategy],
    evidence(findings, switches),
    analysis && fenced("This is an analysis of its faults.", [analysis]),
    switches.includeConstraints !== false && constraints,
    rewriteRules,
    replyFormat,
  );
}

export function analysisRequest(findings: Findings, switches?: MetaPromptSwitches): string {
  return paragraphs(
    "Analyse why a language model goes wrong under the instruction below.",
    evidence(findings, switches),
    "Name each pattern of failure and what in the instruction causes it. Do not rewrite the instruction.",
  );
}

export function suggestionsRequest(findings: Findings): string {
  return paragraphs(
    "Suggest up to five changes that would make a language model do better under the instruction below.",
    evidence(findings),
    "Reply with one suggestion a line, the most useful first, and nothing else.",
  );
}

export function tally(results: readonly RowResult[]): string {
  const scored = results.filter(({ score }) => score !== undefined);
  return `${scored.filter(isMistake).length} of ${scored.length} scored answers fell short.`;
}

function evidence({ instruction, results }: Findings, { includeExamples = true }: MetaPromptSwitches = {}): string {
  const worst = results.filter(isMistake).sort((a, b) => (a.score ?? 0) - (b.score ?? 0));
  const shown = includeExamples ? worst.slice(0, mistakesShown).map(shownResult) : [];
  return paragraphs(
    shownInstruction(instruction),
    tally(results),
    shown.length > 0 && fenced("These are the worst.", shown),
  );
}
