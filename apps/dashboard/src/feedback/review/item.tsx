import type { ReviewItem } from "@x/client";
import { useRef, useState } from "preact/hooks";
import { textOf } from "../../lib/format.js";
import { promptHref } from "../../lib/links.js";
import type { Action } from "../../lib/use-action.js";
import { useKeys } from "../../lib/use-keys.js";
import { Field, submitOnModEnter, submitted } from "../../ui/form.js";
import { KeyButton } from "../../ui/key-button.js";
import { Failure } from "../../ui/states.js";
import { Name, Text, Time } from "../../ui/text.js";
import { KindBadge } from "../words.js";
import type { Handled } from "./use-queue.js";

interface ItemProps {
  readonly item: ReviewItem;
  /** Unsaved corrections by subject, which last while the reviewer looks at other answers. */
  readonly typed: Map<string, string>;
  readonly saving: Action<[Handled]>;
}

function Shown({ title, text }: { title: string; text: string }) {
  return (
    <div class="part">
      <h3>
        <Name>{title}</Name>
      </h3>
      <div class="well">
        <Text text={text} most={1500} />
      </div>
    </div>
  );
}

export function Item({ item, typed, saving }: ItemProps) {
  const { subject, name, at, type, input, output, error, comment } = item;
  const [correction, setCorrection] = useState(typed.get(subject) ?? item.correction ?? "");
  const [shareable, setShareable] = useState<true>();
  const box = useRef<HTMLTextAreaElement>(null);
  function write(): void {
    box.current?.focus();
    box.current?.select();
  }
  useKeys({ C: write });
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Escape" && !event.isComposing) box.current?.blur();
    submitOnModEnter(event);
  }
  function onInput(text: string): void {
    typed.set(subject, text);
    setCorrection(text);
  }
  const hint = (
    <span class="shortcut">
      <kbd>C</kbd> to write, <kbd>Ctrl</kbd> <kbd>Enter</kbd> to save, <kbd>Esc</kbd> to leave the field.
    </span>
  );
  return (
    <>
      <div class="row small">
        {type && <KindBadge type={type} />}
        <a href={promptHref(name)}>
          <Name>{name}</Name>
        </a>
        <span class="muted">
          <Time at={at} />
        </span>
      </div>
      <div class="columns">
        <div class="stack">
          {Object.entries(input).map(([variable, value]) => (
            <Shown key={variable} title={`Input: ${variable}`} text={textOf(value)} />
          ))}
          {output !== undefined && <Shown title="The model’s answer" text={output} />}
          {error && error !== comment && <Shown title="Error" text={error} />}
          {comment && <Shown title="Comment" text={comment} />}
        </div>
        <form
          class="stack"
          onKeyDown={onKeyDown}
          onSubmit={submitted(
            () => correction.trim() && saving.run({ item, verdict: "correct", correction, shareable }),
          )}
        >
          <Field
            label={item.correction === undefined ? "The right answer" : "The right answer, as suggested"}
            hint={hint}
          >
            {(field) => (
              <textarea
                {...field}
                ref={box}
                class="grows"
                dir="auto"
                rows={3}
                required
                value={correction}
                onInput={(event) => onInput(event.currentTarget.value)}
              />
            )}
          </Field>
          <label class="check">
            <input
              type="checkbox"
              checked={shareable}
              onChange={(event) => setShareable(event.currentTarget.checked || undefined)}
            />
            It holds nothing personal, and may be sent to other users as an example
          </label>
          <Failure error={saving.error} />
          <div class="row">
            <button type="submit" class="button primary" aria-keyshortcuts="Control+Enter" aria-busy={saving.busy}>
              Save correction
            </button>
            {output?.trim() && (
              <KeyButton
                letter="A"
                label="It was right"
                onPress={() => saving.run({ item, verdict: "approve", shareable })}
              />
            )}
            {item.correction === undefined && (
              <KeyButton letter="D" label="Dismiss" onPress={() => saving.run({ item, verdict: "dismiss" })} />
            )}
          </div>
        </form>
      </div>
    </>
  );
}
