import { isWhetstoneError, type RunSummary } from "@x/client";
import { get, send } from "../lib/api.js";
import { newBlindTestHref, newRunHref } from "../lib/links.js";
import { useLoad } from "../lib/use-load.js";
import { StartRollout } from "../rollouts/start.js";
import { Confirm } from "../ui/confirm.js";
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
  if (run.state === "failed" || run.state === "cancelled") return <Again run={run} />;
  const { name, version, number } = run.prompts[1] ?? {};
  const {
    result,
    prompts: [baseline],
  } = run;
  if (!result || !name || !version || !number) return null;
  const isOpen = result.verdict === "not-proven";
  const people = (isOpen || result.gradedByModel) && baseline?.name === name && baseline.version !== version && (
    <a class="button" href={newBlindTestHref({ name, version: baseline.number, candidate: number })}>
      {isOpen ? "Have people judge" : "Confirm with people"}
    </a>
  );
  return (
    <>
      {people}
      {result.verdict === "better" && <Ship run={run} name={name} version={version} number={number} />}
    </>
  );
}

function Again({ run: { kind, prompts } }: { run: RunSummary }) {
  const [first, second] = prompts;
  if (!first?.version) return null;
  const candidate = kind === "compare" && second?.name === first.name ? second?.number : undefined;
  return (
    <a class="button primary" href={newRunHref({ kind, name: first.name, version: first.number, candidate })}>
      Set up again
    </a>
  );
}

/** The two ways to put a proven candidate into use. */
function Ship({ run, name, version, number }: { run: RunSummary; name: string; version: string; number: number }) {
  const info = useLoad((signal) => get(["prompts", name], {}, signal), [name]);
  if (isWhetstoneError(info.error, "NOT_FOUND")) return <Badge>The prompt was deleted</Badge>;
  if (!info.data) return <Failure error={info.error} retry={info.reload} />;
  const { production } = info.data.labels;
  if (production === version) return <Badge tone="good">Version {number} is in production</Badge>;

  const reason = `Proven better in run ${run.id}`;
  const baseline = run.prompts[0]?.name === name ? run.prompts[0].version : undefined;
  const move = (to: string, expected: string | null, why: string) =>
    send("PUT", ["prompts", name, "labels", "production"], { version: to, expected, reason: why });
  async function promote(): Promise<void> {
    // As `improve --promote` does, so that there is a version to roll back to.
    if (!production && baseline) await move(baseline, null, "The baseline, to roll back to");
    await move(version, production ?? baseline ?? null, reason);
  }
  const moved = production && production !== run.prompts[0]?.version && (
    <Notice tone="warn">Production has a version that this run did not test.</Notice>
  );
  return (
    <>
      <Confirm
        label="Promote"
        title={`Promote version ${number} to production?`}
        onConfirm={() => promote().finally(info.reload)}
      >
        <p>
          Everybody who uses <Name>{name}</Name> gets it at once. You can roll back from the prompt’s page.
        </p>
        {moved}
      </Confirm>
      <StartRollout name={name} version={number} run={run.id}>
        {moved}
      </StartRollout>
    </>
  );
}
