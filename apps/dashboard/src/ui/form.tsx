import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { go, hrefWith, type Query, useRoute } from "../lib/route.js";
import { Icon } from "./icon.js";

interface FieldProps {
  readonly label: string;
  readonly hint?: ComponentChildren;
  /** Spread what it is given over the control: `{(field) => <input {...field} />}`. */
  readonly children: (field: { id: string; "aria-describedby"?: string }) => ComponentChildren;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} class="muted small">
          {hint}
        </p>
      )}
    </div>
  );
}

interface TextFieldProps extends Omit<FieldProps, "children"> {
  readonly value: string;
  readonly mono?: boolean;
  readonly readOnly?: boolean;
  readonly onChange: (value: string) => void;
}

export function TextField({ label, hint, mono, onChange, ...shown }: TextFieldProps) {
  return (
    <Field label={label} hint={hint}>
      {(field) => (
        <textarea
          {...field}
          {...shown}
          class={mono ? "mono grows" : "grows"}
          dir="auto"
          rows={2}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

interface ChoiceProps extends Omit<FieldProps, "children"> {
  readonly value: string;
  readonly options: readonly (readonly [value: string, label: string])[];
  readonly onChange: (value: string) => void;
}

export function Choice({ label, hint, value, options, onChange }: ChoiceProps) {
  return (
    <Field label={label} hint={hint}>
      {(field) => (
        <select {...field} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
          {options.map(([each, text]) => (
            <option key={each} value={each} dir="auto">
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

/** Keeps its text in the address, as `search`. @param resets Filters that a new search clears, such as the page. */
export function SearchBox({ label, resets }: { label: string; resets?: Query }) {
  const search = useRoute().query.get("search") ?? "";
  const [typed, setTyped] = useState<string>();
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  function onInput(text: string): void {
    setTyped(text);
    clearTimeout(timer.current);
    // Safari refuses an address that changes too often.
    timer.current = setTimeout(() => {
      go(hrefWith({ ...resets, search: text }), { replace: true });
      setTyped(undefined);
    }, 200);
  }
  return (
    <div class="search">
      <Icon name="search" />
      <input
        type="search"
        dir="auto"
        aria-label={label}
        placeholder={label}
        value={typed ?? search}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </div>
  );
}

/** For `onSubmit`: gives the form's named fields, and keeps the browser from sending it. */
export function submitted(use: (fields: Readonly<Record<string, string | undefined>>) => unknown) {
  return (event: Event) => {
    event.preventDefault();
    use(Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement)) as Record<string, string>);
  };
}

/** For a form's `onKeyDown`: Ctrl or ⌘ with Enter sends it, also from a text area. */
export function submitOnModEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.repeat) return;
  event.preventDefault();
  (event.currentTarget as HTMLFormElement).requestSubmit();
}
