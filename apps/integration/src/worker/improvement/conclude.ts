import type { RunSummary } from "@x/core";
import { documentsOf, type ImprovementDecision, isWhetstoneError } from "@x/core";
import { costObjection } from "@x/rollouts";
import { hasEnded } from "@x/runs";
import type { WorkerContext } from "../context.js";
import { deciding, type Pending, type State, spendOn, standingOf, stateKind } from "./state.js";

type Conclusion = Pick<ImprovementDecision, "action" | "reason" | "rollout">;

/** Acts on each of self-improvement's runs that has ended. */
export async function concludeImprovements(context: WorkerContext): Promise<ImprovementDecision[]> {
  const { documents } = context.store;
  const decisions: ImprovementDecision[] = [];
  for await (const { id: name, body: state, revision } of documentsOf<State>(context.store.documents, {
    kind: stateKind,
  })) {
    const { pending } = state;
    if (!pending || (pending.claimedUntil ?? 0) > context.now()) continue;
    const run = await context.runs.find(pending.run);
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

async function act(context: WorkerContext, name: string, pending: Pending, run?: RunSummary): Promise<Conclusion> {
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

  const earlier = (await context.rollouts.list({ name, limit: 100 })).items;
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
  const tooDear = costObjection(context.settings.current.rollout, result);
  if (tooDear) return discarded(`${reason} ${tooDear}`);
  try {
    if ((await context.serving.load(name)).version.id !== pending.version) {
      return discarded(`${reason} But the version that it beat is no longer served.`);
    }
    const [action, begin] =
      approval === "automatic"
        ? (["rolled-out", context.rollouts.start] as const)
        : (["proposed", context.rollouts.propose] as const);
    return {
      action,
      reason,
      rollout: (await begin(name, { id: candidate.version }, { reason, run: pending.run })).id,
    };
  } catch (error) {
    if (!isWhetstoneError(error) || error.code === "STORE_FAILED") throw error;
    return { action: "failed", reason: `${reason} But no rollout could be made: ${error.problem}` };
  }
}

/** Also gives the day back what the run did not spend. False if another worker logged it first. */
async function log(context: WorkerContext, decision: ImprovementDecision, run?: RunSummary): Promise<boolean> {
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
