import { useLayoutEffect } from "preact/hooks";

const isInField = ({ target }: Event) =>
  target instanceof Element && !!target.closest("input, textarea, select, dialog");

let [previous, latest]: (KeyboardEvent | undefined)[] = [];
addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Shift" && !event.repeat) [previous, latest] = [latest, event];
  },
  true,
);

/** A character that was no shortcut has just come before: somebody is writing, and believes that a field has the focus. */
const isProse = ({ timeStamp }: Event) =>
  previous?.key.length === 1 && !previous.defaultPrevented && timeStamp - previous.timeStamp < 1000;

/** Single letters as shortcuts. They rest while the user writes, and a held key acts once. */
export function useKeys(actions: Readonly<Record<string, (() => unknown) | false>>): void {
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
      if (isInField(event) || isProse(event)) return;
      // On a keyboard with no Latin letters, the key in that place will do.
      const letter = /^[a-z]$/i.test(event.key) ? event.key : /^Key(.)$/.exec(event.code)?.[1];
      const action = letter && actions[letter.toUpperCase()];
      if (action === undefined || action === "") return;
      // Also where it is disabled, so that the next key is not taken for prose.
      event.preventDefault();
      if (action) action();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
}
