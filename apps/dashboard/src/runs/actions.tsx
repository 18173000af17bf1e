import { isWhetstoneError, type Rollout, type RunSummary } from "@x/client";
import { get, send } from "../lib/api.js";
import { rolloutHref } from "../lib/links.js";
import { go } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { Confirm } from "../ui/confirm.js";
import { Field } from "../ui/form.js";
import { Failure, Notice } from "../ui/states.js";
import { Badge, Name } from "../ui/text.js";
import { isLive } from "./words.js";

export function RunActions({ run, onChange }: { run: RunSummary; onChange: () => void }) {
  if (isLive(run) && !run.cancelling) {
    const cancel = () => send("POST", ["runs", run.id, "cancel"]).then(onChange);
    return (
      <Confirm label="Cancel run" tone="danger" title="Cancel this run?" onConfirm={cancel}>
        <p>It stops with no result. The answers so far are kept, so the same run would not pay for them again.</p>
      </Confirm>
    );
  }
  const { name, version, number } = run.prompts[1] ?? {};
  if (run.result?.verdict !== "better" || !name || !version) return null;
  return <Ship run={run} name={name} version={version} number={number} />;
}

/** The two ways to put a proven candidate into use. */
function Ship({ run, name, version, number }: { run: RunSummary; name: string; version: string; number?: number }) {
  const info = useLoad((signal) => get<{ labels: Record<string, string> }>(["prompts", name], {}, signal), [name]);
  if (isWhetstoneError(info.error, "NOT_FOUND")) return <Badge>The prompt was deleted</Badge>;
  if (!info.data) return <Failure error={info.error} retry={info.reload} />;
  const { production } = info.data.labels;
  if (production === version) return <Badge tone="good">Version {number} is in production</Badge>;

  const reason = `Proven better in run ${run.id}`;
  const promote = () =>
    send("PUT", ["prompts", name, "labels", "production"], { version, expected: production ?? null, reason }).finally(
      info.reload,
    );
  async function rollOut({ share }: { share?: string }): Promise<void> {
    const started = await send<Rollout>("POST", ["rollouts"], {
      name,
      version,
      run: run.id,
      share: Number(share) / 100,
    });
    go(rolloutHref(started.id));
  }
  const moved = production && production !== run.prompts[0]?.version && (
    <Notice tone="warn">Production has a version that this run did not test.</Notice>
  );
  return (
    <>
      <Confirm label="Promote" title={`Promote version ${number} to production?`} onConfirm={promote}>
        <p>
          Everybody who uses <Name>{name}</Name> gets it at once. You can roll back from the prompt’s page.
        </p>
        {moved}
      </Confirm>
      <Confirm
        label="Start a rollout"
        confirm="Start"
        tone="primary"
        title={`Roll out version ${number}?`}
        onConfirm={rollOut}
      >
        <p>
          Some of the users of <Name>{name}</Name> get it. Whetstone promotes it if their feedback proves it better, and
          takes it back if it does harm.
        </p>
        <Field label="Share of users, in percent" hint="Half gives a verdict soonest.">
          {(field) => <input {...field} name="share" type="number" required min={1} max={99} defaultValue="50" />}
        </Field>
        {moved}
      </Confirm>
    </>
  );
}
