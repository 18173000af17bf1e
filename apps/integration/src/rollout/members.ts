import type { Rollout } from "@x/core";
import type { Page } from "@x/feedback";
import type { Context } from "../context.js";
import { checkRollout, checkRollouts } from "./check.js";
import type { RolloutVersion } from "./draft.js";
import { listRollouts, type RolloutQuery } from "./list.js";
import type { RolloutOptions } from "./options.js";
import { approveRollout, proposeRollout, startRollout } from "./start.js";
import { stopRollout } from "./stop.js";
import { load } from "./stored.js";

export interface Rollouts {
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
}

export interface RolloutMembers {
  /** Gives a share of users this version, until a check promotes it or rolls it back. */
  startRollout(name: string, version: RolloutVersion, options?: RolloutOptions): Promise<Rollout>;
  readonly rollouts: Rollouts;
}

export function rolloutMembers(context: Context): RolloutMembers {
  const check = (id?: string) => (id === undefined ? checkRollouts(context) : checkRollout(context, id));
  return {
    startRollout: (name, version, options) => startRollout(context, name, version, options),
    rollouts: {
      propose: (name, version, options) => proposeRollout(context, name, version, options),
      approve: (id) => approveRollout(context, id),
      stop: (id, options) => stopRollout(context, id, options),
      get: async (id) => (await load(context, id)).rollout,
      list: (query) => listRollouts(context, query),
      check: check as Rollouts["check"],
    },
  };
}
