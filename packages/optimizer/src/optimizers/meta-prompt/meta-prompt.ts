import type { Optimizer, Proposal, Search } from "../../search.js";
import { affords, clamp, requireCounts } from "../common/limits.js";
import { probe } from "../common/probe.js";
import { clip } from "../common/requests.js";
import { askForText, targetOf } from "../common/target.js";
import {
  analysisRequest,
  type Findings,
  type MetaPromptStrategy,
  type MetaPromptSwitches,
  requireStrategy,
  rewriteRequest,
} from "./request.js";

export interface MetaPromptOptions extends MetaPromptSwitches {
  /** Default: one rewrite of each kind in every round. */
  readonly strategy?: MetaPromptStrategy;
  /** Default: one for every 100 calls, and at most 8. */
  readonly rounds?: number;
}

const temperatures: Record<MetaPromptStrategy, number> = { iterative: 0.5, analytical: 0.5, creative: 1 };
const smallestRound = 20;

/** In each round a model rewrites the best prompt in the light of its mistakes, and the rewrites race against it. */
export function metaPrompt({ strategy, rounds: wanted, ...switches }: MetaPromptOptions = {}): Optimizer {
  requireCounts({ rounds: wanted });
  if (strategy !== undefined) requireStrategy(strategy);
  const kinds = strategy ? [strategy, strategy, strategy] : (["iterative", "analytical", "creative"] as const);

  return async (search) => {
    if (!affords(search, "meta-prompt", smallestRound)) return;
    const rounds = clamp(
      wanted ?? Math.min(search.callsLeft / 100, 8),
      1,
      Math.floor(search.callsLeft / smallestRound),
    );
    let usable = 0;
    for (let round = 0; round < rounds; round++) {
      const calls = Math.floor(search.callsLeft / (rounds - round));
      if (calls === 0) break;
      const kept = search.callsLeft - calls;
      const target = targetOf(search, "meta-prompt");
      if (!target) return;
      const count = clamp(calls / 12 - 1, 1, kinds.length);
      const results = await probe(search, clamp(calls / 8, 2, 16));
      const proposals: Proposal[] = [];
      for (const kind of kinds.slice(0, count)) {
        const text = await rewrite(search, { instruction: target.text, results }, kind, switches);
        if (!text || text === target.text) continue;
        const proposal = { prompt: target.withText(text), origin: `meta-prompt: ${kind} rewrite` };
        if (search.admit(proposal)) proposals.push(proposal);
      }
      usable += proposals.length;
      await search.challenge(proposals, Math.max(0, search.callsLeft - kept));
    }
    if (usable === 0) search.warn("meta-prompt got no usable instruction from the rewriting model.");
  };
}

/** One call, and one more for an analysis. */
export async function rewrite(
  search: Search,
  findings: Findings,
  strategy: MetaPromptStrategy,
  switches: MetaPromptSwitches & { analysis?: string } = {},
): Promise<string | undefined> {
  if (search.callsLeft === 0) return undefined;
  const temperature = temperatures[strategy];
  if (strategy !== "analytical") return askForText(search, rewriteRequest(findings, strategy, switches), temperature);
  const analysis = await search.ask([{ role: "user", content: analysisRequest(findings, switches) }], { temperature });
  if (!analysis?.trim()) return undefined;
  const request = rewriteRequest(findings, strategy, { ...switches, analysis: clip(analysis, 3000) });
  return askForText(search, request, temperature);
}
