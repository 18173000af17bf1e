/** Only `proposed` and `running` can change. A proposal that is rejected is `stopped`. */
export type RolloutState = "proposed" | "running" | "promoted" | "rolled-back" | "inconclusive" | "stopped";

/** Fixed when a rollout is started or proposed. */
export interface RolloutSettings {
  /** The share of users that get the candidate. */
  readonly share: number;
  readonly test: "sequential" | "z-test";
  /** The chance of promoting a candidate that is no better. */
  readonly alpha: number;
  /** The rated users, of both arms together, at which the z-test looks. */
  readonly sampleSize: number;
  /** How long after their first request a user's score is frozen. */
  readonly windowSeconds: number;
  /** How long a record may take to reach the store. */
  readonly graceSeconds: number;
  /** The score of a user with no feedback and no failed request. */
  readonly silentScore: number;
  /** Scored users. */
  readonly maxUsers: number;
  readonly maxDays: number;
  /** This and the two ratios are guardrails, which `false` turns off. */
  readonly maxErrorIncrease: number | false;
  readonly maxLatencyRatio: number | false;
  readonly maxCostRatio: number | false;
}

/** A mean is null until there is something to take it of. */
export interface RolloutArm {
  /** The version's id and number. */
  readonly version: string;
  readonly number: number;
  readonly users: number;
  /** The users whose score is frozen. */
  readonly scored: number;
  /** The scored users with feedback or a failed request. */
  readonly rated: number;
  /** The mean over scored users. */
  readonly score: number | null;
  /** The mean over rated users. */
  readonly rating: number | null;
  /** Those within their users' windows, at most 100 a user. The fields below are of these. */
  readonly executions: number;
  readonly errors: number;
  /** Means for one execution. The cost is in US dollars. */
  readonly latencyMs: number | null;
  readonly cost: number | null;
}

export interface RolloutEstimate {
  /** The scored users of both arms. */
  readonly users: number;
  /** The candidate's score minus the baseline's. Null until both arms have one. */
  readonly lift: number | null;
  /** Null with no lift, and for the z-test before its sample size. */
  readonly interval: readonly [number, number] | null;
}

export interface RolloutGuardrail {
  readonly name: "errors" | "latency" | "cost" | "ratings";
  /** It is `waiting` until both arms have a value, and while their means are past the limit without proof. */
  readonly state: "off" | "waiting" | "ok" | "breached";
  /** A difference for errors and ratings, a ratio for latency and cost. Null where it is off. */
  readonly limit: number | null;
  /** Means over users. */
  readonly baseline: number | null;
  readonly candidate: number | null;
}

export interface RolloutEvent {
  readonly at: number;
  readonly type:
    | "proposed"
    | "started"
    | "records-dropped"
    | "cannot-learn"
    | "ratings-ignored"
    | "often-stopped"
    | Exclude<RolloutState, "proposed" | "running">;
  /** A plain sentence. It may quote a reason that somebody gave. */
  readonly message: string;
  /** The figures at that moment. */
  readonly evidence: RolloutEstimate & { readonly dropped: number; readonly guardrail?: RolloutGuardrail };
}

/** A live test of a candidate against the version that a label points at. Plain JSON; times are milliseconds since 1970. */
export interface Rollout extends RolloutEstimate {
  readonly id: string;
  readonly name: string;
  readonly label: string;
  /** The other prompts of the candidate's set, with the ids of their versions. A user gets the same side of each. */
  readonly beside?: readonly { readonly name: string; readonly baseline: string; readonly candidate: string }[];
  readonly state: RolloutState;
  readonly settings: RolloutSettings;
  /** Why it was started or proposed. */
  readonly reason?: string;
  /** The id of the run that proved the candidate. */
  readonly run?: string;
  readonly createdAt: number;
  readonly startedAt?: number;
  readonly checkedAt?: number;
  readonly endedAt?: number;
  readonly baseline: RolloutArm;
  readonly candidate: RolloutArm;
  /** Of the interval: 1 − 2 `alpha`, so 0.9 by default. */
  readonly confidence: number;
  /** The oldest first, a point for every 5% more users: about 200 for 100,000 users. */
  readonly history: readonly (RolloutEstimate & { readonly at: number })[];
  readonly guardrails: readonly RolloutGuardrail[];
  /** The share of users that were seen with the candidate, and whether chance cannot explain it. */
  readonly sampleRatio: { readonly observed: number | null; readonly mismatch: boolean };
  /** Records that applications had to drop, or that came too late to count. A verdict must hold whatever they said. */
  readonly dropped: number;
  /** The prompt's executions that count for neither arm, since they name no user or not this rollout. */
  readonly unassigned: number;
  /** The oldest first. */
  readonly events: readonly RolloutEvent[];
}

/** The little that serving needs of a running rollout. There is at most one for a prompt, under the prompt's name. */
export interface LiveRollout {
  readonly id: string;
  readonly label: string;
  /** Version ids. */
  readonly baseline: string;
  readonly candidate: string;
  readonly share: number;
}

/** Records of a rollout that an application had to drop. */
export interface Gap {
  /** Reporting a gap again under its id changes nothing. */
  readonly id: string;
  readonly rollout: string;
  readonly dropped: number;
}
