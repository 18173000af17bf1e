import { openStore } from "@x/store";
import { onTestFinished } from "vitest";
import { trafficFor } from "../../../tooling/testing/rollout-traffic.js";
import { createWhetstone, type WhetstoneOptions } from "../src/index.js";

/** A facade with simulated traffic, on a clock that the test moves. */
export async function shop(options: WhetstoneOptions = {}, location = ":memory:") {
  const clock = { now: 1_700_000_000_000 };
  const db = await openStore(location);
  const whetstone = await createWhetstone({ db, clock: () => clock.now, ...options });
  onTestFinished(() => whetstone.close().then(db.close));
  return { whetstone, db, ...(await trafficFor(whetstone, clock)) };
}
