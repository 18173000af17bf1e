// Every move of a label goes through this one dialog. It reads the prompt as it opens, and then stays still: what it
// says is what the server is held to.
import { isWhetstoneError } from "@x/client";
import { useId, useState } from "preact/hooks";
import { get, send } from "../lib/api.js";
import { useLoad } from "../lib/use-load.js";
import { Dialog, Opener } from "../ui/confirm.js";
import { Field } from "../ui/form.js";
import { Loaded } from "../ui/states.js";
import { loadSubject } from "./data.js";
import { type Effect, MoveEffects } from "./move-effects.js";

const kinds = {
  promote: { label: "Promote", tone: undefined },
  rollback: { label: "Roll back", tone: "danger" },
  remove: { label: "Remove", tone: "danger" },
} as const;

interface MoveProps {
  readonly kind: keyof typeof kinds;
  readonly name: string;
  /** Absent, the user chooses one. */
  readonly label?: string;
  /** What to promote. */
  readonly version?: number;
  /** The version that it was proven against, and the reason to give. */
  readonly proof?: { readonly baseline?: number; readonly reason: string };
  /** Promotes in place of the usual request. */
  readonly ship?: () => Promise<unknown>;
  readonly onClose: (news?: string, warning?: string) => void;
}

export function Move(props: MoveProps) {
  return <Opener {...kinds[props.kind]}>{(close) => <MoveDialog {...props} close={close} />}</Opener>;
}

function MoveDialog({ kind, name, version, proof, ship, onClose, close, ...given }: MoveProps & { close(): void }) {
  const state = useLoad((signal) => loadSubject(name, signal), [name]);
  const { labels = [], served } = state.data?.standing ?? {};
  const [typed, setTyped] = useState<string>();
  const list = useId();
  const isLive = labels.some((each) => each.label === "production" && each.version === version);
  const written = given.label ?? typed ?? (isLive ? "staging" : "production");
  const label = written.trim().normalize("NFC");
  const now = labels.find((each) => each.label === label);
  const from = now?.version ?? (label === "production" ? served : undefined);
  const effect: Effect = { label, from, to: kind === "rollback" ? now?.previous : version, isNew: !now };

  async function move(reason?: string): Promise<{ warning?: string }> {
    const [path, expected] = [["prompts", name, "labels", label] as const, now?.version];
    if (ship) return ship().then(() => ({}));
    if (kind === "remove") return send("DELETE", path, undefined, { expected: expected?.toString(), reason });
    if (version === undefined) return send("POST", [...path, "rollback"], { to: effect.to, expected, reason });
    return send("PUT", path, { version, expected: expected ?? null, reason });
  }
  async function onConfirm({ reason }: { reason?: string }): Promise<void> {
    const { items } = await get(["rollouts"], { name, state: "running" });
    if (items.some((each) => each.label === label && each.id !== state.data?.rollout?.id)) {
      state.reload();
      throw {
        problem: "Somebody has started a rollout meanwhile, so nothing was changed.",
        hint: "Confirm again to end it.",
      };
    }
    const { warning } = await move(reason || proof?.reason).catch((error) => {
      if (!isWhetstoneError(error, "CONFLICT") || !error.problem.startsWith("The label")) throw error;
      throw {
        problem: "Somebody moved this label meanwhile, so nothing was changed.",
        hint: "Go back to see where it is now.",
      };
    });
    const news = {
      promote: `Version ${version} is promoted to “${label}”.`,
      rollback: `Rolled back from version ${from} to version ${effect.to}.`,
      remove: `The label “${label}” is removed.`,
    };
    onClose(news[kind], warning);
  }
  function onEnd(): void {
    close();
    onClose();
  }

  const title = version === undefined ? `${kinds[kind].label} “${label}”?` : `Promote version ${version}?`;
  const waiting = !state.data || (kind === "rollback" && effect.to === undefined);
  return (
    <Dialog {...kinds[kind]} {...{ title, onConfirm, waiting }} onClose={onEnd}>
      {given.label === undefined && (
        <Field label="Label">
          {(field) => (
            <input
              {...field}
              dir="auto"
              required
              pattern=".*\S.*"
              list={list}
              value={written}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
          )}
        </Field>
      )}
      <datalist id={list}>
        {[...new Set(["production", "staging", ...labels.map((each) => each.label)])].map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
      <Loaded state={state}>{(prompt) => <MoveEffects {...{ prompt, effect }} baseline={proof?.baseline} />}</Loaded>
      {!ship && (
        <Field label="Reason (optional)" hint="It is kept in the label’s history.">
          {(field) => <input {...field} name="reason" dir="auto" maxLength={4000} />}
        </Field>
      )}
    </Dialog>
  );
}
