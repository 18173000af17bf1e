import type { ReviewItem } from "@x/client";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { textOf } from "../../lib/format.js";
import { promptHref } from "../../lib/links.js";
import type { Action } from "../../lib/use-action.js";
import { useDraft } from "../../lib/use-draft.js";
import { useKeys } from "../../lib/use-keys.js";
import { Field, submitOnModEnter, submitted } from "../../ui/form.js";
import { KeyButton } from "../../ui/key-button.js";
import { Failure } from "../../ui/states.js";
import { Name, Text, Time } from "../../ui/text.js";
import { KindBadge } from "../words.js";
import type { Handled } from "./use-queue.js";

interface ItemProps {
  readonly item: ReviewItem;
  /** What was handled last. */
  readonly after?: Handled;
  readonly saving: Action<[Handled]>;
}

/** Only the answer that comes straight after a save takes the focus, and not one that is paged to later. */
const continued = new WeakSet<Handled>();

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

export function Item({ item, after, saving }: ItemProps) {
  const { subject, name, at, type, input, output, error, comment } = item;
  const [typed, setTyped] = useDraft<string>("sessionStorage", `review.${subject}`);
  const correction = typed ?? item.correction ?? "";
  const [shareable, setShareable] = useState<true>();
  const box = useRef<HTMLTextAreaElement>(null);
  function write(): void {
    box.current?.focus();
    box.current?.select();
  }
  useKeys({ C: write });
  useLayoutEffect(() => {
    if (!after?.fromField || continued.has(after)) return;
    continued.add(after);
    write();
  }, []);
  const { done: refused, code }: { done?: Handled; code?: string } = Object(saving.error);
  const isOwnError = refused?.item.subject === subject;
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Escape" && !event.isComposing) box.current?.blur();
    submitOnModEnter(event);
  }
  function save(): void {
    const fromField = document.activeElement === box.current;
    if (correction.trim()) saving.run({ item, verdict: "correct", correction, shareable, fromField });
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
        <form class="stack" onKeyDown={onKeyDown} onSubmit={submitted(save)}>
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
                onInput={(event) => setTyped(event.currentTarget.value)}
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
          {isOwnError && <Failure error={saving.error} />}
          {isOwnError && code === "CONFLICT" && (
            <div class="row">
              <button type="button" class="button" onClick={() => saving.run({ ...refused, overrules: true })}>
                Replace theirs with mine
              </button>
            </div>
          )}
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
