import { asText, isStop, isWhetstoneError, messageOf, redactNow } from "@x/core";
import { type Item, itemOf } from "./batch.js";
import { newExecutionId, newId, ofFallback, originOf } from "./ids.js";
import type { Outbox } from "./outbox.js";
import { setRecent } from "./recent.js";
import type { Sender } from "./sender.js";
import type { Settings } from "./settings.js";
import { checkKey } from "./target.js";
import type { Feedback, Outcome, Recordable } from "./types.js";

export interface Records {
  /** Queues the record of a call, and returns its id. */
  record(resolved: Recordable, outcome?: Outcome): string;
  /** Queues feedback on an execution, and returns the feedback's id. */
  feedback(executionId: string, feedback: Feedback): string;
}

const longestError = 2000;

export function createRecords(outbox: Outbox, sender: Sender, { clock, maxRecords, redact }: Settings): Records {
  /** The origins of recent executions whose ids the caller chose. */
  const origins = new Map<string, string>();

  function add(kind: Item["kind"], record: Record<string, unknown>, origin?: string): void {
    if (origin === ofFallback) outbox.drop("fallback");
    else sender.add(itemOf(kind, redact ? redactNow(JSON.parse(asText(record, kind)), redact) : record, origin));
  }

  return {
    record({ name, version, user, rollout }, { id: own, error, usage, ...outcome } = {}) {
      // A failure of `render` is recorded already.
      if (isWhetstoneError(error) && "executionId" in error) return String(error.executionId);
      checkKey(name ?? "", "name");
      checkKey(own, "id");
      const origin = version === undefined ? ofFallback : rollout;
      const id = own ?? newExecutionId(origin);
      if (own && origin) setRecent(origins, own, origin, maxRecords);
      const { input, output, model, cost, latencyMs, metadata } = outcome;
      const { inputTokens, outputTokens } = usage ?? {};
      const at = Math.floor(clock());
      const stopped = (outcome.stopped ?? isStop(error)) || undefined;
      const message =
        stopped || error === undefined || error === null ? undefined : messageOf(error).slice(0, longestError);
      const figures = { model, inputTokens, outputTokens, cost, latencyMs };
      add(
        "executions",
        { id, at, name, version, user, rollout, input, output, stopped, error: message, ...figures, metadata },
        origin,
      );
      return id;
    },
    feedback(executionId, feedback) {
      checkKey(executionId ?? "", "executionId");
      checkKey(feedback?.type ?? "", "type");
      const { id = newId(), at = Math.floor(clock()) } = feedback;
      checkKey(id, "id");
      add("feedback", { ...feedback, id, at, executionId }, origins.get(executionId) ?? originOf(executionId));
      return id;
    },
  };
}
