import type { ReviewItem } from "@x/client";
import { useEffect, useRef, useState } from "preact/hooks";
import { get, send } from "../../lib/api.js";
import { useAction } from "../../lib/use-action.js";
import { useForget } from "../../lib/use-draft.js";

export type Verdict = "correct" | "approve" | "dismiss";

export interface Handled {
  readonly item: ReviewItem;
  readonly verdict: Verdict;
  readonly correction?: string;
  readonly shareable?: boolean;
  /** It replaces what another reviewer has saved. */
  readonly overrules?: boolean;
  /** It was saved by keyboard from the field, where the reviewer expects to go on writing. */
  readonly fromField?: boolean;
  /** The variables for want of which it made no row. */
  readonly missing?: readonly string[];
}

interface State {
  readonly items: readonly ReviewItem[];
  readonly at: number;
  /** Absent before the first page, and null after the last. */
  readonly cursor?: string | null;
  readonly handled: readonly Handled[];
}

/** The answers that wait, read ahead of the reviewer, and what was done with the others. */
export function useQueue(name: string | undefined, view: "failures" | "unrated" | "errors") {
  const [state, setState] = useState<State>({ items: [], at: 0, handled: [] });
  const { items, at, cursor, handled } = state;
  const seen = useRef(new Set<string>()).current;
  const own = useRef(new Map<string, number>()).current;
  const forgetDraft = useForget("sessionStorage");
  const reading = useAction(async () => {
    const page = await get(["reviews", "queue"], {
      name,
      unrated: view === "unrated",
      errors: view === "errors",
      cursor: cursor ?? undefined,
    });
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
    const seen = done.overrules ? undefined : (own.get(item.subject) ?? item.at);
    const { missing, at } = await send("POST", ["reviews"], {
      target: item.target,
      verdict,
      correction,
      shareable,
      seen,
    }).catch((error) => Promise.reject(Object.assign(error, { done })));
    if (at !== undefined) own.set(item.subject, at);
    forgetDraft(`review.${item.subject}`);
    setState((last) => {
      const left = last.items.filter(({ subject }) => subject !== item.subject);
      return { ...last, items: left, at: within(last.at, left), handled: [...last.handled, { ...done, missing }] };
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
