export interface Timing {
  /** A job whose worker has not been heard from for this long is free again. */
  readonly leaseSeconds: number;
  readonly heartbeatMs: number;
  /** The first wait before a failed job runs again. It doubles each time. */
  readonly retrySeconds: number;
}

export const defaultTiming: Timing = { leaseSeconds: 20, heartbeatMs: 4000, retrySeconds: 1 };
