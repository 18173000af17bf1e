import { getsCandidate, type Rollout } from "@x/core";
import type { Collector, ExecutionInput, FeedbackInput } from "@x/feedback";
import type { Rollouts } from "@x/rollouts";
import type { Registry } from "@x/versioning";

type Visit = Partial<ExecutionInput> & { readonly score?: number; readonly feedbackAfter?: number };
export type Behave = (isCandidate: boolean, index: number) => Visit;

export const hour = 3_600_000;
export const better: Behave = (isCandidate) => ({ score: isCandidate ? 0.9 : 0.2 });
export const same: Behave = (_, index) => ({ score: index % 2 });

interface Host {
  readonly prompts: Registry;
  readonly records: Collector;
  readonly rollouts: Pick<Rollouts, "check">;
}

/** Stores a prompt "p" with version 1 in production and version 2 beside it, and makes simulated traffic for it. */
export async function trafficFor(host: Host, clock: { now: number }) {
  const old = await host.prompts.commit("p", "Old: {{text}}");
  await host.prompts.setLabel("p", "production", old.id);
  const next = await host.prompts.commit("p", "New: {{text}}", { advance: false });

  /** The records of one request from each of `count` users, 10 ms apart. */
  function records({ id, settings }: Rollout, count: number, behave: Behave, from = 0) {
    const [executions, feedback]: [ExecutionInput[], FeedbackInput[]] = [[], []];
    for (let index = from; index < from + count; index++) {
      const user = `user-${index}`;
      const isCandidate = getsCandidate({ id, share: settings.share }, user);
      const { score, feedbackAfter = 0, ...rest } = behave(isCandidate, index);
      const at = clock.now;
      const executionId = `${index}-${at}`;
      executions.push({
        id: executionId,
        name: "p",
        version: (isCandidate ? next : old).id,
        rollout: id,
        user,
        at,
        ...rest,
      });
      if (score !== undefined)
        feedback.push({ id: `on-${executionId}`, executionId, type: "USER_POSITIVE", score, at: at + feedbackAfter });
      clock.now += 10;
    }
    return { executions, feedback };
  }
  const send = (...args: Parameters<typeof records>) => host.records.addBatch(records(...args));
  function checkAfter(ms: number, { id }: Rollout) {
    clock.now += ms;
    return host.rollouts.check(id);
  }
  const production = async () => (await host.prompts.get("p@production")).number;
  return { clock, old, next, records, send, checkAfter, production };
}
