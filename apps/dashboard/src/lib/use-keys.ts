import { useLayoutEffect } from "preact/hooks";

/** Single letters as shortcuts. They rest while the user types in a field, and a held key acts once. */
export function useKeys(actions: Readonly<Record<string, (() => unknown) | false>>): void {
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
      if (event.target instanceof Element && event.target.closest("input, textarea, select, dialog")) return;
      // On a keyboard with no Latin letters, the key in that place will do.
      const letter = /^[a-z]$/i.test(event.key) ? event.key : /^Key(.)$/.exec(event.code)?.[1];
      const action = letter && actions[letter.toUpperCase()];
      if (!action) return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
}
