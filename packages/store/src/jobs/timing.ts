export interface Timing {
  /** A job whose worker has not been heard from for this long is free again. */
  readonly leaseSeconds: number;
  readonly heartbeatMs: number;
  /** The wait before a job runs again. It never grows, since a killed worker's job waits it too. */
  readonly retrySeconds: number;
}

export const defaultTiming: Timing = { leaseSeconds: 20, heartbeatMs: 4000, retrySeconds: 2 };
