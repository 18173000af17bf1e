import type { ReviewItem } from "@x/client";
import { useEffect, useRef, useState } from "preact/hooks";
import { get, send } from "../../lib/api.js";
import { useAction } from "../../lib/use-action.js";

export type Verdict = "correct" | "approve" | "dismiss";

export interface Handled {
  readonly item: ReviewItem;
  readonly verdict: Verdict;
  readonly correction?: string;
  readonly shareable?: boolean;
}

interface State {
  readonly items: readonly ReviewItem[];
  readonly at: number;
  /** Absent before the first page, and null after the last. */
  readonly cursor?: string | null;
  readonly handled: readonly Handled[];
}

/** The answers that wait, read ahead of the reviewer, and what was done with the others. */
export function useQueue(name: string | undefined, unrated: boolean) {
  const [state, setState] = useState<State>({ items: [], at: 0, handled: [] });
  const { items, at, cursor, handled } = state;
  const seen = useRef(new Set<string>()).current;
  const reading = useAction(async () => {
    const page = await get(["reviews", "queue"], { name, unrated, cursor: cursor ?? undefined });
    const added = page.items.filter(({ subject }) => !seen.has(subject) && seen.add(subject));
    setState((last) => ({ ...last, items: [...last.items, ...added], cursor: page.next ?? null }));
  });
  const isShort = cursor !== null && items.length - at < 5;
  useEffect(() => {
    if (isShort && !reading.busy && reading.error === undefined) void reading.run();
  });

  const within = (wanted: number, { length }: readonly unknown[]) => Math.max(0, Math.min(wanted, length - 1));
  const saving = useAction(async (done: Handled) => {
    const { item, verdict, correction, shareable } = done;
    await send("POST", ["reviews"], { target: item.target, verdict, correction, shareable });
    setState((last) => {
      const left = last.items.filter(({ subject }) => subject !== item.subject);
      return { ...last, items: left, at: within(last.at, left), handled: [...last.handled, done] };
    });
  });
  return {
    ...state,
    complete: cursor === null,
    reading,
    saving,
    move: (by: number) => saving.busy || setState((last) => ({ ...last, at: within(last.at + by, last.items) })),
    /** Brings the last handled answer back, so that a slip can be put right. */
    reopen() {
      const { item, verdict, correction } = handled.at(-1) ?? {};
      if (!item || saving.busy) return;
      // What stands now is a row, which only another correction or approval can replace.
      const again = verdict === "dismiss" ? item : { ...item, correction: correction ?? item.output };
      setState({ ...state, items: items.toSpliced(at, 0, again), handled: handled.slice(0, -1) });
    },
  };
}
