export interface Job {
  readonly type: string;
  /** Small, plain JSON. Ids belong here and users' text does not, since erasure does not reach the queue. */
  readonly payload: unknown;
  /** While a job of this type and key waits for its first run, adding another changes nothing. */
  readonly key?: string;
}

/** A job runs again if this throws or its process dies, so running it twice must be harmless. It gets five runs. */
export type JobHandler = (payload: unknown, options: { readonly signal: AbortSignal }) => Promise<void>;

export interface WorkOptions {
  /** Jobs under way at once. */
  readonly concurrency: number;
  readonly onError?: (error: unknown) => void;
}

export interface Jobs {
  /** Whether other processes see the jobs. If not, they are lost with this one. */
  readonly shared: boolean;
  add(jobs: readonly Job[]): Promise<void>;
  /** Takes jobs of these types until `stop`, which aborts those under way, waits, and hands back those that throw. */
  work(handlers: Readonly<Record<string, JobHandler>>, options: WorkOptions): Promise<{ stop(): Promise<void> }>;
}
