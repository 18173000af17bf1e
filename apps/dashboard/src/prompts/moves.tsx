// The page is loaded again only once a dialog closes. So what it says stays still, and is what the server is held to.
import { type ApiStanding, isWhetstoneError } from "@x/client";
import { useEffect, useId, useState } from "preact/hooks";
import { send } from "../lib/api.js";
import { Confirm } from "../ui/confirm.js";
import { Field } from "../ui/form.js";
import { Icon } from "../ui/icon.js";
import { Notice } from "../ui/states.js";
import { Name } from "../ui/text.js";
import type { Subject } from "./data.js";
import { RolledBack } from "./rolled-back.js";

type Fields = Readonly<Record<string, string | undefined>>;

function refused(error: unknown): never {
  if (!isWhetstoneError(error, "CONFLICT")) throw error;
  throw {
    problem: "Somebody moved this label meanwhile, so nothing was changed.",
    hint: "Go back to see where it is now.",
  };
}

function FromTo({ prompt, label, from, to }: { prompt: Subject; label: string; from?: number; to?: number }) {
  useEffect(() => () => prompt.changed(), []);
  const side = (title: string, version?: number) => (
    <div>
      <div class="muted small">{title}</div>
      <strong>{version ? `Version ${version}` : "No version"}</strong>
      <div class="muted small one-line">
        <Name>{prompt.versions.find(({ number }) => number === version)?.message}</Name>
      </div>
    </div>
  );
  return (
    <>
      <div class="from-to">
        {side("From", from)}
        <Icon name="arrow" />
        {side("To", to)}
      </div>
      <p>
        Every application that asks for “<Name>{label}</Name>” gets version {to} within seconds.
      </p>
      {to && <RolledBack rollouts={prompt.rollouts} version={to} />}
      {prompt.rollout?.label === label && <Notice tone="warn">This ends the running rollout.</Notice>}
      <Field label="Reason (optional)" hint="It is kept in the label’s history.">
        {(field) => <input {...field} name="reason" dir="auto" maxLength={4000} />}
      </Field>
    </>
  );
}

export function Promote({ prompt, version }: { prompt: Subject; version: number }) {
  const { name, standing } = prompt;
  const at = (label: string) => standing.labels.find((each) => each.label === label)?.version;
  const usual = at("production") === version ? "staging" : "production";
  const [typed, setTyped] = useState<string>();
  const label = (typed ?? usual).trim().normalize("NFC");
  const list = useId();
  async function promote({ reason }: Fields): Promise<void> {
    const body = { version, expected: at(label) ?? null, reason: reason || undefined };
    const { warning } = await send("PUT", ["prompts", name, "labels", label], body).catch(refused);
    setTyped(undefined);
    prompt.changed(`Version ${version} is promoted.`, warning);
  }
  return (
    <Confirm label="Promote" title={`Promote version ${version}?`} onConfirm={promote}>
      <Field label="Label">
        {(field) => (
          <input
            {...field}
            dir="auto"
            required
            pattern=".*\S.*"
            list={list}
            value={typed ?? usual}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        )}
      </Field>
      <datalist id={list}>
        {[...new Set(["production", "staging", ...standing.labels.map((each) => each.label)])].map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
      <FromTo prompt={prompt} label={label} from={at(label)} to={version} />
    </Confirm>
  );
}

export function RollBack({ prompt, label, version, previous }: { prompt: Subject } & ApiStanding["labels"][number]) {
  async function rollBack({ reason }: Fields): Promise<void> {
    const body = { to: previous, expected: version, reason: reason || undefined };
    const path = ["prompts", prompt.name, "labels", label, "rollback"] as const;
    const { warning } = await send("POST", path, body).catch(refused);
    prompt.changed(`Rolled back from version ${version} to version ${previous}.`, warning);
  }
  const title = (
    <>
      Roll back <Name>{label}</Name>?
    </>
  );
  return (
    <Confirm label="Roll back" tone="danger" title={title} onConfirm={rollBack}>
      <FromTo prompt={prompt} label={label} from={version} to={previous} />
    </Confirm>
  );
}
