import { memoryDocuments } from "@x/core";
import { createCollector, memoryFeedbackStore } from "@x/feedback";
import { createRegistry } from "@x/versioning";
import { trafficFor } from "../../../tooling/testing/rollout-traffic.js";
import { createRollouts } from "../src/index.js";

/** Rollouts on in-memory stores with simulated traffic, on a clock that the test moves. */
export async function shop(start = 1_700_000_000_000) {
  const clock = { now: start };
  const now = () => clock.now;
  const db = { documents: memoryDocuments(), feedback: memoryFeedbackStore() };
  const prompts = createRegistry({ clock: now });
  const rollouts = createRollouts({ store: db, registry: prompts, now });
  const add: typeof db.feedback.add = async (batch) => {
    const noted = await rollouts.noteArrivals(batch);
    return db.feedback.add(batch).finally(noted);
  };
  const host = { prompts, rollouts, records: createCollector({ store: { ...db.feedback, add }, clock: now }) };
  return { host, db, ...(await trafficFor(host, clock)) };
}
