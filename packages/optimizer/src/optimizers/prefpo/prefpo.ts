import { shuffled, WhetstoneError } from "@x/core";
import type { Row } from "@x/evaluator";
import type { Optimizer, Proposal, Search } from "../../search.js";
import { affords, clamp, requireCounts } from "../common/limits.js";
import { freshRows } from "../common/probe.js";
import { fenced, paragraphs, replyFormat, rewriteRules, shownInstruction } from "../common/requests.js";
import { askForText, type Target, targetOf } from "../common/target.js";
import { judge } from "./judge.js";

export interface PrefpoOptions {
  /** What a good answer is like. Rows with answers can do without. */
  readonly criteria?: string;
  /** The most comparisons that lead to a rewrite. Default: 15. */
  readonly rounds?: number;
  /** Rows of one comparison. Default: 2 to 8, by the budget. */
  readonly batchRows?: number;
  /** What picks the result from the pool. Default: `score` where the rows have answers, otherwise `preference`. */
  readonly choose?: "score" | "preference";
}

interface Member extends Proposal {
  readonly text: string;
  /** Comparisons won, less those lost. */
  standing: number;
}

/** PrefPO: a judge compares the answers of two prompts from a pool, and the loser's rewrite joins the pool. */
export function prefpo({ criteria: given, rounds = 15, batchRows, choose }: PrefpoOptions = {}): Optimizer {
  requireCounts({ rounds, batchRows });
  if (choose !== undefined && choose !== "score" && choose !== "preference") {
    throw new WhetstoneError("INVALID_ARGUMENT", `prefpo chooses by "score" or "preference", not by "${choose}".`);
  }
  return async (search) => {
    const labelled = search.train.some((row) => row.expected !== undefined);
    const criteria = given?.trim() || (labelled ? "The answer is the expected one, in the same form." : undefined);
    if (!criteria) return search.warn("prefpo did nothing: rows without answers need criteria (--criteria).");
    const target = targetOf(search, "prefpo");
    if (!target || !affords(search, "prefpo", 20)) return;

    const calls = search.callsLeft;
    const size = Math.min(batchRows ?? clamp(calls / 20, 2, 8), Math.floor(calls / 8));
    const rows = freshRows(search);
    const plan = { criteria, rounds, rows: rows.slice(0, size), kept: Math.floor(calls * 0.45) };
    // Among equals the later rewrite comes first, since more feedback has gone into it.
    const rewrites = (await growPool(search, target, plan)).reverse().sort((a, b) => b.standing - a.standing);
    if (rewrites.length === 0) return search.warn("prefpo got no usable instruction from the rewriting model.");
    if ((choose ?? (labelled ? "score" : "preference")) === "score") return search.challenge(rewrites);
    // The last rows are those that the rewrites were not made from, where there are enough.
    await knockOut(search, rewrites, rows.slice(-size), criteria);
  };
}

async function growPool(
  search: Search,
  target: Target,
  { criteria, rounds, rows, kept }: { criteria: string; rounds: number; rows: readonly Row[]; kept: number },
): Promise<Member[]> {
  const pool: Member[] = [{ prompt: search.best, origin: "original", text: target.text, standing: 0 }];

  async function rewrite({ text: before }: Member, origin: string, ...evidence: string[]): Promise<void> {
    const request = paragraphs(
      `Rewrite this instruction so that a language model's answers meet these criteria better:\n${criteria}`,
      shownInstruction(before),
      ...evidence,
      `Keep the task as it is, change no more than is needed, and demand nothing beyond the criteria. ${rewriteRules}`,
      replyFormat,
    );
    const text = await askForText(search, request, 0.8);
    if (!text || pool.some((member) => member.text === text)) return;
    const proposal = { prompt: target.withText(text), origin };
    if (search.admit(proposal)) pool.push({ ...proposal, text, standing: 0 });
  }

  for (let round = 0; round <= rounds && search.callsLeft - kept >= 2 * rows.length + 2; round++) {
    // The draw also decides who is shown first, which judges tend to favour.
    const [a, b] = shuffled(pool, search.random);
    if (a && !b) await rewrite(a, "prefpo: first variant");
    if (!a || !b) continue;
    const judgement = await judge(search, [a.prompt, b.prompt], rows, criteria);
    if (!judgement) continue;
    const [winner, loser, side] = judgement.winner === "B" ? [b, a, "A"] : [a, b, "B"];
    const tied = judgement.winner === "TIE";
    if (!tied) {
      winner.standing++;
      loser.standing--;
    }
    await rewrite(
      loser,
      `prefpo: rewrite after comparison ${round}`,
      fenced(`It gave the answers ${side}, which ${tied ? "tied with" : "lost to"} the others.`, judgement.shown),
      fenced("This is the judge's feedback.", [judgement.feedback]),
    );
  }
  return pool.slice(1);
}

/** A challenger must win from both positions, so that a judge who favours one position crowns nobody. */
async function knockOut(search: Search, field: readonly Member[], rows: readonly Row[], criteria: string) {
  for (const [at, challenger] of field.entries()) {
    if (search.callsLeft < (at === 0 ? 2 : 1) * rows.length + 2) return;
    if ((await judge(search, [search.best, challenger.prompt], rows, criteria))?.winner !== "B") continue;
    if ((await judge(search, [challenger.prompt, search.best], rows, criteria))?.winner !== "A") continue;
    search.accept(challenger);
  }
}
