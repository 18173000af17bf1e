import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../lib/use-action.js";
import { submitted } from "./form.js";
import { Failure } from "./states.js";

interface ConfirmProps {
  /** Of the button that opens the dialog. */
  readonly label: string;
  readonly title: ComponentChildren;
  /** Of the button that acts. Default: `label`. */
  readonly confirm?: string;
  readonly tone?: "primary" | "danger";
  /** Gets the named fields among `children`. If it throws, the dialog stays open and says why. */
  readonly onConfirm: (fields: Readonly<Record<string, string | undefined>>) => Promise<unknown>;
  readonly onClose?: () => void;
  /** What will happen, and any fields. */
  readonly children: ComponentChildren;
}

/** A button that asks before it acts. */
export function Confirm(props: ConfirmProps) {
  return (
    <Opener {...props}>
      {(onClose) => (
        <Dialog
          {...props}
          onClose={() => {
            onClose();
            props.onClose?.();
          }}
        />
      )}
    </Opener>
  );
}

/** A button for a `Dialog`, which exists only while it is open. */
export function Opener(
  props: Pick<ConfirmProps, "label" | "tone"> & { children: (close: () => void) => ComponentChildren },
) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class={`button ${props.tone ?? ""}`} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {props.label}
      </button>
      {open && props.children(() => setOpen(false))}
    </>
  );
}

/** @param props.waiting What it has to say is not there yet, so nothing can be confirmed. */
export function Dialog(props: ConfirmProps & { waiting?: boolean }) {
  const { label, title, confirm = label, tone, onConfirm, onClose, waiting, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const action = useAction(async (fields: Parameters<typeof onConfirm>[0]) => {
    await onConfirm(fields);
    dialog.current?.close();
  });
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onClose={onClose}
      onCancel={(event) => action.busy && event.preventDefault()}
    >
      <form class="stack" onSubmit={submitted(action.run)}>
        <h2 id={id}>{title}</h2>
        {children}
        <Failure error={action.error} />
        <div class="row end">
          <button type="button" class="button" disabled={action.busy} onClick={() => dialog.current?.close()}>
            Go back
          </button>
          <button
            type="submit"
            class={tone === "danger" ? "button danger solid" : "button primary"}
            disabled={waiting}
            aria-busy={action.busy}
          >
            {confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}
