import { WhetstoneError } from "@x/core";
import { z } from "zod";
import { families } from "./families.js";
import type { Series } from "./series.js";
import type { Window } from "./windows.js";

/** Plain JSON. Keep it whole: what lies below `format` is for `restore` alone. */
export interface MetricsSnapshot {
  readonly format: 1;
  readonly series: Readonly<Record<string, readonly Series[] | undefined>>;
  readonly windows: readonly (Window & { prompt: string })[];
}

const count = z.int().nonnegative();

function schema() {
  const series = families
    .filter(({ type }) => type !== "gauge")
    .map(({ name, labels, buckets }) => {
      const one = z.strictObject({
        labels: z.array(z.string()).length(labels.length),
        value: z.number().nonnegative(),
        ...(buckets && { counts: z.array(count).length(buckets.length + 1) }),
      });
      return [name, z.array(one).optional()];
    });
  const slice = z.object({ start: z.number(), executions: count, failures: count, hallucinations: count });
  const firing = z.array(z.enum(["failure-rate", "hallucinations", "ratings"]));
  const ratings = z.array(z.object({ id: z.string().optional(), at: z.number(), negative: z.boolean() })).optional();
  return z.object({
    format: z.literal(1),
    series: z.strictObject(Object.fromEntries(series)),
    windows: z.array(z.object({ prompt: z.string(), slices: z.array(slice), firing, ratings })),
  });
}

export function parseSnapshot(given: unknown): MetricsSnapshot {
  const parsed = schema().safeParse(given);
  if (parsed.success) return parsed.data as MetricsSnapshot;
  const [issue] = parsed.error.issues;
  throw new WhetstoneError("INVALID_DATA", `This is not a snapshot that this release reads: ${issue?.message}.`, {
    place: { field: issue?.path.join(".") },
    hint: "Pass what snapshot() returned, parsed from JSON, or upgrade if a newer release made it. Nothing was restored.",
  });
}
