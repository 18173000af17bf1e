import { useState } from "preact/hooks";
import { Notice } from "../../ui/states.js";

/** Removes items from a list, and puts them back on request, the latest first. */
export function useRemoval<Item>(list: readonly Item[], onChange: (list: Item[]) => void) {
  const [removed, setRemoved] = useState<readonly (readonly [number, Item])[]>([]);
  function undo(): void {
    const last = removed.at(-1);
    if (last) onChange(list.toSpliced(last[0], 0, last[1]));
    setRemoved(removed.slice(0, -1));
  }
  const action = (
    <button type="button" class="button" onClick={undo}>
      Undo
    </button>
  );
  return {
    remove(at: number): void {
      setRemoved([...removed, [at, list[at] as Item]]);
      onChange(list.toSpliced(at, 1));
    },
    notice: (what: string) => removed.length > 0 && <Notice action={action}>The {what} is removed.</Notice>,
  };
}
