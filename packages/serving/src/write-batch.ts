import { isWhetstoneError, limits, type WhetstoneError } from "@x/core";
import type { Collector, ExecutionInput, FeedbackInput } from "@x/feedback";

/** An execution and the feedback that it caused, which are stored together or not at all. */
export interface Queued {
  readonly execution: ExecutionInput & { readonly id: string };
  readonly feedback: readonly FeedbackInput[];
  /** About what it takes in memory. */
  readonly bytes: number;
}

/** Stores a batch, and returns the records that never can be. Sending it again doubles nothing, as every record has its id. */
export async function writeBatch(
  records: Pick<Collector, "addBatch">,
  batch: readonly Queued[],
): Promise<[Queued, WhetstoneError][]> {
  try {
    const executions = batch.map(({ execution }) => execution);
    await records.addBatch({ executions, feedback: batch.flatMap(({ feedback }) => feedback) });
    return [];
  } catch (error) {
    if (!isWhetstoneError(error, "INVALID_ARGUMENT", "LIMIT_EXCEEDED", "REDACTION_FAILED")) throw error;
    const [only] = batch;
    if (only && batch.length === 1) {
      const bare = error.code === "LIMIT_EXCEEDED" && withoutTexts(only);
      return bare ? writeBatch(records, [bare]) : [[only, error]];
    }
    const half = batch.length >> 1;
    return [...(await writeBatch(records, batch.slice(0, half))), ...(await writeBatch(records, batch.slice(half)))];
  }
}

/** Dropping it would let one user's huge or deeply nested input void a rollout. */
export function withoutTexts({ execution, feedback }: Queued): Queued | undefined {
  if (execution.input === undefined && execution.output === undefined) return undefined;
  const omitted = `Input, output and metadata were past a limit: ${limits.recordBytes / 2 ** 20} MiB, ${limits.nestingDepth} levels.`;
  return {
    execution: { ...execution, input: undefined, output: undefined, metadata: { omitted } },
    feedback,
    bytes: 1024,
  };
}
