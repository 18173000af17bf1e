import { messageOf } from "@x/core";
import { sealNow } from "@x/feedback";
import type { ServingContext } from "./context.js";
import type { Queued } from "./write-batch.js";

/** Stores queued records as the process ends. They stay in the queue, and if it goes on after all, none is doubled. */
export function saveQueue(
  context: ServingContext,
  queue: readonly Queued[],
  options: { waitMs: number; isFinal: boolean },
): void {
  const { store, clock, newId } = context;
  const sealing = { clock, newId, redact: context.knownRedact() };

  function sealed({ execution, feedback }: Queued) {
    try {
      return [sealNow(execution, feedback, sealing)];
    } catch {
      // Its texts cannot be redacted now, or are past a limit. Its outcome is still worth keeping.
      if (!options.isFinal) return [];
      const { input, output, error, metadata, ...figures } = execution;
      const omitted = "The process ended before the texts could be stored.";
      const bare = { ...figures, success: error === undefined, metadata: { omitted } };
      return [
        sealNow(
          bare,
          feedback.map(({ comment, ...each }) => each),
          { ...sealing, redact: undefined },
        ),
      ];
    }
  }

  try {
    if (!store.addAtExit) throw new Error("this store cannot write without waiting");
    const records = queue.flatMap(sealed);
    store.addAtExit(
      { executions: records.map(({ execution }) => execution), feedback: records.flatMap(({ feedback }) => feedback) },
      options,
    );
  } catch (error) {
    // A process warning would wait for a turn that never comes.
    if (options.isFinal)
      console.warn(`Whetstone: ${queue.length} executions were not stored before the exit: ${messageOf(error)}`);
  }
}
