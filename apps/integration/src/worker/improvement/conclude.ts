import { type ImprovementDecision, isWhetstoneError } from "@x/core";
import type { Context } from "../../context.js";
import { documentsOf } from "../../paging.js";
import { listRollouts } from "../../rollout/list.js";
import { expectations, settingsFor } from "../../rollout/proof.js";
import { proposeRollout, startRollout } from "../../rollout/start.js";
import { findRun, hasEnded, type RunRecord } from "../../runs/record.js";
import { loadServed } from "../../serving/load-served.js";
import { deciding, type Pending, type State, spendOn, standingOf, stateKind } from "./state.js";

type Conclusion = Pick<ImprovementDecision, "action" | "reason" | "rollout">;

/** Acts on each of self-improvement's runs that has ended. */
export async function concludeImprovements(context: Context): Promise<ImprovementDecision[]> {
  const { documents } = context.store;
  const decisions: ImprovementDecision[] = [];
  for await (const { id: name, body: state, revision } of documentsOf<State>(context, { kind: stateKind })) {
    const { pending } = state;
    if (!pending || (pending.claimedUntil ?? 0) > context.now()) continue;
    const run = await findRun(context, pending.run);
    if (run && !hasEnded(run)) continue;
    const claimedUntil = context.now() + (await context.settings.read()).runs.leaseSeconds * 1000;
    const body = { ...state, pending: { ...pending, claimedUntil } };
    if (!(await documents.write([{ kind: stateKind, id: name, at: 0, expected: revision, body }]))) continue;
    const conclusion = await act(context, name, pending, run);
    const decision = { name, at: context.now(), ...conclusion, version: pending.version, run: pending.run };
    if (await log(context, decision, run)) decisions.push(decision);
  }
  return decisions;
}

async function act(context: Context, name: string, pending: Pending, run?: RunRecord): Promise<Conclusion> {
  const { minLift, approval } = context.settings.current.improvement;
  const discarded = (reason: string): Conclusion => ({ action: "discarded", reason });
  if (run?.state === "cancelled") return discarded("The run was cancelled.");
  const { result, prompts: [, candidate] = [] } = run ?? {};
  if (!result || !candidate?.version) {
    return { action: "failed", reason: run?.error?.message ?? "The run is no longer stored." };
  }
  const { sentence: reason, verdict, lift = 0 } = result;
  if (verdict !== "better") return discarded(reason);
  if (lift < minLift)
    return discarded(`${reason} A rollout takes a gain of ${Number((minLift * 100).toFixed(2))} points.`);

  const earlier = (await listRollouts(context, { name, limit: 100 })).items;
  // A worker may have died between making the rollout and logging it.
  const made = earlier.find((rollout) => rollout.run === pending.run);
  if (made)
    return { action: made.events[0]?.type === "proposed" ? "proposed" : "rolled-out", reason, rollout: made.id };
  const refused = earlier.find(
    ({ state, candidate: { version } }) => version === candidate.version && ["rolled-back", "stopped"].includes(state),
  );
  if (refused)
    return discarded(
      `Version ${candidate.number} was found again, and its rollout ${refused.id} was ${refused.state}.`,
    );
  // Latency offline, with many calls at once, says too little to give up on.
  const settings = settingsFor(context.settings.current.rollout, result);
  const tooDear = expectations(settings, result).find(({ name, isPast }) => name === "cost" && isPast);
  if (tooDear) return discarded(`${reason} ${tooDear.sentence}`);
  try {
    if ((await loadServed(context, name)).version.id !== pending.version) {
      return discarded(`${reason} But the version that it beat is no longer served.`);
    }
    const [action, begin] =
      approval === "automatic" ? (["rolled-out", startRollout] as const) : (["proposed", proposeRollout] as const);
    return {
      action,
      reason,
      rollout: (await begin(context, name, { id: candidate.version }, { reason, run: pending.run })).id,
    };
  } catch (error) {
    if (!isWhetstoneError(error) || error.code === "STORE_FAILED") throw error;
    return { action: "failed", reason: `${reason} But no rollout could be made: ${error.problem}` };
  }
}

/** Also gives the day back what the run did not spend. False if another worker logged it first. */
async function log(context: Context, decision: ImprovementDecision, run?: RunRecord): Promise<boolean> {
  for (;;) {
    const standing = await standingOf(context, decision.name);
    const { pending } = standing.state;
    if (!pending || pending.run !== decision.run) return false;
    const { taken } = pending;
    const { spent, adding } = await spendOn(context, taken.day);
    const refund =
      run && spent.day === taken.day ? [adding(run.calls - taken.calls, (run.cost ?? 0) - taken.cost)] : [];
    if (await context.store.documents.write([...deciding(standing, decision, { pending: undefined }), ...refund]))
      return true;
  }
}
