import { getsCandidate, type Rollout } from "@x/core";
import type { ExecutionInput, FeedbackInput } from "@x/feedback";
import { openStore } from "@x/store";
import { onTestFinished } from "vitest";
import { createWhetstone, type WhetstoneOptions } from "../src/index.js";

type Visit = Partial<ExecutionInput> & { readonly score?: number; readonly feedbackAfter?: number };
export type Behave = (isCandidate: boolean, index: number) => Visit;

export const hour = 3_600_000;
export const better: Behave = (isCandidate) => ({ score: isCandidate ? 0.9 : 0.2 });
export const same: Behave = (_, index) => ({ score: index % 2 });

/** A prompt "p" with version 1 in production and version 2 beside it, on a clock that the test moves. */
export async function shop(options: WhetstoneOptions = {}, location = ":memory:") {
  const clock = { now: 1_700_000_000_000 };
  const db = await openStore(location);
  const whetstone = await createWhetstone({ db, clock: () => clock.now, ...options });
  onTestFinished(() => whetstone.close().then(db.close));
  const old = await whetstone.commit("p", "Old: {{text}}");
  await whetstone.promote("p");
  const next = await whetstone.commit("p", "New: {{text}}", { advance: false });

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
  const send = (...args: Parameters<typeof records>) => whetstone.records.addBatch(records(...args));
  function checkAfter(ms: number, { id }: Rollout) {
    clock.now += ms;
    return whetstone.rollouts.check(id);
  }
  const production = async () => (await whetstone.prompts.get("p@production")).number;
  return { whetstone, db, clock, old, next, records, send, checkAfter, production };
}
