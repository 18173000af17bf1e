import { useEffect, useRef, useState } from "preact/hooks";

export interface Action<Given extends unknown[]> {
  /** Never rejects, and does nothing while an earlier call is under way. */
  run(...given: Given): Promise<void>;
  readonly busy: boolean;
  readonly error?: unknown;
}

/** Something that a button does. Show its `error` with `<Failure>`. That goes once the user changes a field. */
export function useAction<Given extends unknown[]>(act: (...given: Given) => Promise<unknown>): Action<Given> {
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: false });
  const underWay = useRef(false);
  async function run(...given: Given): Promise<void> {
    if (underWay.current) return;
    underWay.current = true;
    setState({ busy: true });
    try {
      await act(...given);
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error });
    }
    underWay.current = false;
  }
  useEffect(() => {
    if (state.error === undefined) return;
    const clear = () => setState({ busy: underWay.current });
    addEventListener("input", clear);
    return () => removeEventListener("input", clear);
  }, [state.error]);
  return { ...state, run };
}
