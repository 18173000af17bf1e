import { useEffect, useMemo, useState } from "preact/hooks";

export interface Loading<T> {
  /** The latest answer. It stays when a later refresh fails. */
  readonly data?: T;
  readonly error?: unknown;
  /** With `keep`: `data` is that of earlier inputs. */
  readonly stale?: boolean;
  /** Asks again, and keeps showing `data` meanwhile. */
  reload(): void;
}

interface Options<T> {
  /** After how many milliseconds to ask again, if at all. A hidden tab does not ask. */
  readonly refresh?: (data: T) => number | false;
  /** Shows the last answer, and not a placeholder, while that for new `inputs` is on its way. */
  readonly keep?: boolean;
}

/** Loads again whenever `inputs` change. An answer to earlier inputs is never shown in place of a later one. */
export function useLoad<T>(
  load: (signal: AbortSignal) => Promise<T>,
  inputs: readonly unknown[],
  { refresh, keep = false }: Options<T> = {},
): Loading<T> {
  const subject = useMemo(() => ({}), inputs);
  const [state, setState] = useState<{ subject?: object; data?: T; error?: unknown }>({});
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    const stopping = new AbortController();
    const { signal } = stopping;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let wait: number | false = false;
    const later = () => {
      if (wait !== false) timer = setTimeout(() => (document.hidden ? later() : ask()), wait);
    };
    async function ask(): Promise<void> {
      try {
        const data = await load(signal);
        if (signal.aborted) return;
        setState({ subject, data });
        wait = refresh?.(data) ?? false;
      } catch (error) {
        if (signal.aborted) return;
        setState((last) => ({ subject, error, data: last.subject === subject ? last.data : undefined }));
      }
      later();
    }
    void ask();
    // Whoever comes back to the tab should not read what was true when they left.
    const again = () => wait !== false && !document.hidden && setAttempt((count) => count + 1);
    document.addEventListener("visibilitychange", again, { signal });
    return () => {
      stopping.abort();
      clearTimeout(timer);
    };
  }, [subject, attempt]);

  const reload = () => setAttempt((count) => count + 1);
  if (state.subject === subject) return { data: state.data, error: state.error, reload };
  return { data: keep ? state.data : undefined, stale: keep, reload };
}
