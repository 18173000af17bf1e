import type { FeedbackRecord, Gap, LiveRollout, Page, RecordBatch, Rollout } from "@x/core";
import { getsCandidate, idsFrom, withDefaults } from "@x/core";
import { noteArrivals } from "./arrivals.js";
import { checkRollout, checkRollouts, overtakeRollouts } from "./check.js";
import { rolloutConfig } from "./config.js";
import type { RolloutContext } from "./context.js";
import type { RolloutVersion } from "./draft.js";
import { forgetRollouts } from "./forget.js";
import { reportGaps } from "./gaps.js";
import { listRollouts, type RolloutQuery } from "./list.js";
import { servedRollout } from "./live.js";
import type { RolloutOptions } from "./options.js";
import { approveRollout, proposeRollout, startRollout } from "./start.js";
import { stopRollout } from "./stop.js";
import { load } from "./stored.js";

export interface Rollouts {
  /** Gives a share of users this version, until a check promotes it or rolls it back. */
  start(name: string, version: RolloutVersion, options?: RolloutOptions): Promise<Rollout>;
  /** Stores a rollout that waits for `approve`. */
  propose(name: string, version: RolloutVersion, options?: RolloutOptions): Promise<Rollout>;
  approve(id: string): Promise<Rollout>;
  /** Gives everybody the baseline again, or rejects a proposal. */
  stop(id: string, options?: { readonly reason?: string }): Promise<Rollout>;
  /** As of its last check. */
  get(id: string): Promise<Rollout>;
  /** The newest first. */
  list(query?: RolloutQuery): Promise<Page<Rollout>>;
  /** Reads the new records of a rollout, or of all that are running, and acts where they settle one. */
  check(id: string): Promise<Rollout>;
  check(): Promise<Rollout[]>;
  /** Call it after moving a label. It ends the rollout and the proposals that this overtook, and returns them. */
  overtake(name: string, label: string): Promise<Rollout[]>;
  /** The id of the version that a user gets, and of the rollout that chose it. Undefined while none is running. */
  assign(name: string, user: string): Promise<{ version: string; rollout: string } | undefined>;
  /** What a server needs to assign users itself. */
  live(name: string): Promise<LiveRollout | undefined>;
  /** Tells of records that an application dropped: at most 1,000 gaps. */
  reportGaps(gaps: readonly Gap[]): Promise<void>;
  /** Makes records count that are late or from a wrong clock. Call it before storing a batch, and its result after. */
  noteArrivals(batch: RecordBatch): Promise<() => Promise<void>>;
  /** Deletes all rollouts of a prompt. */
  forget(name: string): Promise<void>;
}

export function createRollouts(given: Pick<RolloutContext, "store" | "registry"> & Partial<RolloutContext>): Rollouts {
  const context: RolloutContext = withDefaults(
    {
      now: Date.now,
      newId: idsFrom(),
      defaults: async () => rolloutConfig.parse({}),
      trustedUsers: async () => [],
      counted: async (feedback: FeedbackRecord[]) => feedback,
      findProof: async () => undefined,
      objection: async () => undefined,
      onUpdate() {},
    },
    given,
    ["store", "registry"],
  );
  const check = (id?: string) => (id === undefined ? checkRollouts(context) : checkRollout(context, id));
  return {
    start: (name, version, options) => startRollout(context, name, version, options),
    propose: (name, version, options) => proposeRollout(context, name, version, options),
    approve: (id) => approveRollout(context, id),
    stop: (id, options) => stopRollout(context, id, options),
    get: async (id) => (await load(context, id)).rollout,
    list: (query) => listRollouts(context, query),
    check: check as Rollouts["check"],
    overtake: (name, label) => overtakeRollouts(context, name, label),
    async assign(name, user) {
      const live = await servedRollout(context, name.normalize("NFC"));
      return live && { version: getsCandidate(live, user) ? live.candidate : live.baseline, rollout: live.id };
    },
    live: (name) => servedRollout(context, name),
    reportGaps: (gaps) => reportGaps(context, gaps),
    noteArrivals: (batch) => noteArrivals(context, batch),
    forget: (name) => forgetRollouts(context, name),
  };
}
