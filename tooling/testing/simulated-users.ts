import { getsCandidate, type Rollout, seededRandom } from "@x/core";
import type { ExecutionInput, FeedbackInput } from "@x/feedback";
import type { Whetstone } from "@x/integration";

interface Crowd {
  /** The chance that an answer pleases, with the baseline and with the candidate. */
  readonly pleased: readonly [number, number];
  /** The chance that a call to the candidate fails. */
  readonly fails?: number;
  readonly rounds: number;
  readonly usersEach: number;
}

/** Sends a rollout simulated users in rounds of two hours on `clock`, checking after each, until it ends. */
export async function simulateUsers(whetstone: Whetstone, clock: { now: number }, started: Rollout, crowd: Crowd) {
  const { pleased, fails = 0.005, rounds, usersEach } = crowd;
  const { id, name, settings } = started;
  const random = seededRandom(name);
  let rollout = started;
  for (let round = 0; round < rounds && rollout.state === "running"; round++) {
    const [executions, feedback]: [ExecutionInput[], FeedbackInput[]] = [[], []];
    for (let index = 0; index < usersEach; index++) {
      const user = `${id}-${round}-${index}`;
      const isCandidate = getsCandidate({ id, share: settings.share }, user);
      const { version } = isCandidate ? started.candidate : started.baseline;
      clock.now += Math.ceil(7_200_000 / usersEach);
      const at = clock.now;
      const success = random() >= (isCandidate ? fails : 0.005);
      executions.push({ id: user, name, version, rollout: id, user, at, success, latencyMs: 300 + 400 * random() });
      const type = random() < pleased[isCandidate ? 1 : 0] ? "USER_POSITIVE" : "USER_NEGATIVE";
      if (success) feedback.push({ executionId: user, type, at });
    }
    await whetstone.records.addBatch({ executions, feedback });
    rollout = await whetstone.rollouts.check(id);
  }
  return rollout;
}
