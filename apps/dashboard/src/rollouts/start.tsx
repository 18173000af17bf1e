import type { ComponentChildren } from "preact";
import { send } from "../lib/api.js";
import { rolloutHref } from "../lib/links.js";
import { go } from "../lib/route.js";
import { Confirm } from "../ui/confirm.js";
import { Field } from "../ui/form.js";
import { Name } from "../ui/text.js";

interface StartRolloutProps {
  readonly name: string;
  readonly version: number;
  /** The run that proved it. */
  readonly run?: string;
  /** Starts it in place of the usual request, and gives its id. */
  readonly start?: (share: number) => Promise<string>;
  /** What to know before starting. */
  readonly children?: ComponentChildren;
}

export function StartRollout({ name, version, run, start: given, children }: StartRolloutProps) {
  const begin = given ?? (async (share) => (await send("POST", ["rollouts"], { name, version, run, share })).id);
  async function start({ share }: { share?: string }): Promise<void> {
    go(rolloutHref(await begin(Number(share) / 100)));
  }
  const title = `Roll out version ${version}?`;
  return (
    <Confirm label="Start a rollout" confirm="Start" tone={run ? "primary" : undefined} title={title} onConfirm={start}>
      <p>
        Some of the users of <Name>{name}</Name> get it. Whetstone promotes it if their feedback proves it better, and
        takes it back if it does harm.
      </p>
      <Field label="Share of users, in percent" hint="Half gives a verdict soonest.">
        {(field) => <input {...field} name="share" type="number" required min={1} max={99} defaultValue="50" />}
      </Field>
      {children}
    </Confirm>
  );
}
