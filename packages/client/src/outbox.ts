import { limits, WhetstoneError } from "@x/core";
import { batchRecords, bodyOf, culpritIn, type Item, isRefusal, itemOf, nextBatch, withoutTexts } from "./batch.js";
import type { Send } from "./http.js";
import { newId } from "./ids.js";
import type { RequestError } from "./request-error.js";
import type { Settings } from "./settings.js";
import type { RecordingReport } from "./types.js";

export type Outbox = ReturnType<typeof createOutbox>;

/** The bounded queue of records. One leaves it only once it is stored or refused. */
export function createOutbox(send: Send, { maxRecords, maxBytes, onError }: Settings) {
  let queue: Item[] = [];
  /** Drops of each rollout that are in no gap yet. */
  const missed = new Map<string, number>();
  const dropped = { full: 0, refused: 0, closed: 0, fallback: 0 };
  let [added, settled, written, bytes, most] = [0, 0, 0, 0, batchRecords];

  function drop(reason: keyof typeof dropped, rollout?: string): void {
    dropped[reason]++;
    if (rollout) missed.set(rollout, (missed.get(rollout) ?? 0) + 1);
  }

  /** Gaps go first, so that a rollout is not judged on what is left of its records. */
  function queueGaps(): void {
    if (queue[0]?.kind === "gaps") return; // They would pile up during an outage.
    for (const [rollout, count] of missed) queue.unshift(itemOf("gaps", { id: newId(), rollout, dropped: count }));
    missed.clear();
  }

  /** Returns the records among them. */
  function remove(items: readonly Item[]): Item[] {
    const leaving = new Set(items);
    const before = queue.filter((item) => leaving.has(item) && item.kind !== "gaps");
    queue = queue.filter((item) => !leaving.has(item));
    settled += before.length;
    for (const item of before) bytes -= item.bytes;
    return before;
  }

  function refuse(item: Item, error: RequestError): void {
    const bare = error.status === 413 ? withoutTexts(item) : item;
    if (bare !== item) {
      bytes += bare.bytes - item.bytes;
      Object.assign(item, bare);
      return;
    }
    for (const { rollout } of remove([item])) drop("refused", rollout);
    const problem = `The record ${JSON.parse(item.json).id} was refused, and is dropped. ${error.problem}`;
    onError(new WhetstoneError(error.code, problem, { place: { field: error.place?.field }, hint: error.hint }));
  }

  return {
    drop,
    get isEmpty() {
      return queue.length + missed.size === 0;
    },
    get hasBatch() {
      return queue.length >= batchRecords || queue.length * 2 >= maxRecords || bytes * 2 >= maxBytes;
    },
    add(given: Item): void {
      const item = given.bytes > limits.recordBytes ? withoutTexts(given) : given;
      if (added - settled >= maxRecords || bytes + item.bytes > maxBytes) {
        drop("full", item.rollout);
        onError(new WhetstoneError("LIMIT_EXCEEDED", "The queue of records is full, so new ones are dropped."));
        return;
      }
      queue.push(item);
      added++;
      bytes += item.bytes;
    },
    /** Gives a test of whether anything that waits now is still waiting. */
    mark(): () => boolean {
      const waiting = new Set(queue);
      let mayHaveGaps = 2;
      return () => {
        if (queue[0] && (waiting.has(queue[0]) || queue[0].kind === "gaps")) return true;
        // Not for ever: a queue that stays full makes new gaps as fast as they are sent.
        return missed.size > 0 && mayHaveGaps-- > 0;
      };
    },
    /** Makes one request. It rejects where the same is worth trying later. */
    async sendNext(): Promise<void> {
      queueGaps();
      const batch = nextBatch(queue, most);
      if (batch.length === 0) return;
      try {
        const { data } = await send<{ executions?: number }>("POST", "/v1/records", { json: bodyOf(batch) });
        if (typeof data?.executions !== "number") {
          throw new WhetstoneError("SERVER_UNREACHABLE", "The answer is no receipt.", { hint: 'Check the "url".' });
        }
        written += remove(batch).length;
        most = Math.min(batchRecords, most * 2);
      } catch (thrown) {
        const error = thrown as RequestError;
        if (!isRefusal(batch, error)) throw error;
        const culprit = culpritIn(batch, error);
        if (culprit) refuse(culprit, error);
        else most = Math.ceil(batch.length / 2);
      }
    },
    /** The requests that would send all that waits. */
    bodies(): string[] {
      queueGaps();
      const bodies: string[] = [];
      for (let rest = queue; rest.length > 0; ) {
        const batch = nextBatch(rest, batchRecords);
        bodies.push(bodyOf(batch));
        rest = rest.slice(batch.length);
      }
      return bodies;
    },
    /** Drops every record, and says how many. */
    abandon(): number {
      const lost = remove(queue.filter(({ kind }) => kind !== "gaps"));
      for (const { rollout } of lost) drop("closed", rollout);
      return lost.length;
    },
    report: (): RecordingReport => ({ queued: added - settled, written, dropped: { ...dropped } }),
  };
}
