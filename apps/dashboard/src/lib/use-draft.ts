import { useState } from "preact/hooks";
import { readStored, writeStored } from "./stored.js";

/** Outlasts a view even where the browser refuses its storage. */
const drafts = new Map<string, unknown>();

/** Something typed and not yet sent, which is still there after leaving the view or reloading. */
export function useDraft<T>(
  area: Parameters<typeof readStored>[0],
  name: string,
): [T | undefined, (draft?: T) => void] {
  const key = `draft.${name}`;
  const [, update] = useState({});
  if (!drafts.has(key)) drafts.set(key, parsed(readStored(area, key)));
  function set(draft?: T): void {
    drafts.set(key, draft);
    writeStored(area, key, JSON.stringify(draft));
    update({});
  }
  return [drafts.get(key) as T | undefined, set];
}

function parsed(text?: string): unknown {
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}
