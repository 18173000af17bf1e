import { useKeys } from "../lib/use-keys.js";

interface KeyButtonProps {
  readonly letter: string;
  readonly label: string;
  readonly quiet?: boolean;
  readonly disabled?: boolean;
  readonly onPress: () => unknown;
}

/** A button that shows its shortcut, and answers to it. A held key or a double click acts once. */
export function KeyButton({ letter, label, quiet = false, disabled = false, onPress }: KeyButtonProps) {
  useKeys({ [letter]: !disabled && onPress });
  return (
    <button
      type="button"
      class={quiet ? "button quiet" : "button"}
      aria-keyshortcuts={letter}
      disabled={disabled}
      onClick={(event) => event.detail < 2 && onPress()}
      onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
    >
      {label}
      <span class="shortcut" aria-hidden="true">
        <kbd>{letter}</kbd>
      </span>
    </button>
  );
}
