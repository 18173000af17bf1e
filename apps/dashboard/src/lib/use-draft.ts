import { useEffect, useState } from "preact/hooks";
import { useCaller } from "../shell/caller.js";
import { readStored, writeStored } from "./stored.js";

/** Outlasts a view even where the browser refuses its storage. */
const drafts = new Map<string, unknown>();
// Another tab has written. All tabs show the one draft, so none can overwrite what it has not seen.
addEventListener("storage", () => drafts.clear());

/** Something that this key's holder typed and has not sent, which is still there after leaving the view or reloading. */
export function useDraft<T>(
  area: Parameters<typeof readStored>[0],
  name: string,
): [T | undefined, (draft?: T) => void] {
  const key = keyOf(useCaller().keyId, name);
  const [, update] = useState({});
  useEffect(() => {
    const refresh = () => update({});
    addEventListener("storage", refresh);
    return () => removeEventListener("storage", refresh);
  }, []);
  if (!drafts.has(key)) drafts.set(key, parsed(readStored(area, key)));
  function set(draft?: T): void {
    drafts.set(key, draft);
    writeStored(area, key, JSON.stringify(draft));
    update({});
  }
  return [drafts.get(key) as T | undefined, set];
}

export function useForget(area: Parameters<typeof readStored>[0]): (name: string) => void {
  const { keyId } = useCaller();
  return (name) => {
    drafts.delete(keyOf(keyId, name));
    writeStored(area, keyOf(keyId, name));
  };
}

const keyOf = (keyId: string | undefined, name: string) => `draft.${keyId === undefined ? "" : `${keyId}.`}${name}`;

function parsed(text?: string): unknown {
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}
