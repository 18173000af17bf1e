import { type ErrorCode, isWhetstoneError, within } from "@x/core";
import type { ServingState } from "./call.js";
import type { RecorderReport } from "./recorder.js";

/** Plain JSON. It holds counts and codes, and no message of a store or a model, which might quote a secret. */
export interface Health {
  /** `degraded` where any part is not `ok`. */
  readonly status: "ok" | "degraded";
  readonly store: { readonly ok: boolean; readonly problem?: string };
  readonly recorder: RecorderReport;
  /** `stale` counts the prompts that are served as last known, because their refresh failed. */
  readonly cache: { readonly ok: boolean; readonly prompts: number; readonly stale: number };
  /** Where it is not `ok`, the last good configuration is in force. */
  readonly config: { readonly ok: boolean; readonly problem?: string };
  /** The counts are of live attempts. A report calls no model: it is `ok` until three attempts in a row fail. */
  readonly model: {
    readonly ok: boolean;
    readonly id?: string;
    readonly calls: number;
    readonly failures: number;
    /** Why the model cannot be set up. */
    readonly code?: ErrorCode;
  };
}

const longestProbeMs = 2000;

export async function health(
  { context, cache, recorder, models }: ServingState,
  options?: { thorough?: boolean },
): Promise<Health> {
  const { settings } = context;
  const answered = await within(longestProbeMs, settings.read());
  const fault = answered ? settings.fault : { of: "store", problem: "The store does not answer." };
  const problem = answered
    ? await context.store.diagnose?.(options).catch(() => "The store cannot be checked.")
    : undefined;
  const prompts = cache.report();
  const model = await context.models.model().then(
    ({ id }) => ({ id }),
    (error) => ({ ok: false, code: isWhetstoneError(error) ? error.code : ("MODEL_FAILED" as const) }),
  );
  const parts = {
    store: { ok: fault?.of !== "store" && !problem, ...(problem && { problem }) },
    recorder: recorder.report(),
    cache: { ok: prompts.stale === 0, ...prompts },
    config: fault ? { ok: false, problem: fault.problem } : { ok: true },
    model: { ...models.report(), ...model },
  };
  return { status: Object.values(parts).every(({ ok }) => ok) ? "ok" : "degraded", ...parts };
}
