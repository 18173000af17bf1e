import type { StoredRun } from "@x/client";
import { answerColumn } from "@x/core";
import { send } from "../lib/api.js";
import { newBlindTestHref, newRunHref } from "../lib/links.js";
import { Ship } from "../prompts/ship.js";
import { StartRollout } from "../rollouts/start.js";
import { Confirm } from "../ui/confirm.js";
import { Notice } from "../ui/states.js";
import { isLive } from "./words.js";

export function RunActions({ run, onChange }: { run: StoredRun; onChange: () => void }) {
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
      {result.verdict === "better" && <ShipCandidate {...{ run, name, number }} />}
    </>
  );
}

function Again({ run: { kind, prompts, settings, budget, recipe } }: { run: StoredRun }) {
  const [first, second] = prompts;
  if (!first?.version) return null;
  const candidate = kind === "compare" && second?.name === first.name ? second?.number : undefined;
  const isFeedback = settings?.expected === answerColumn;
  const again = {
    kind,
    name: first.name,
    version: first.number,
    candidate,
    calls: budget?.calls,
    data: /^dataset:[^@ ]+/.exec(recipe?.data.source ?? "")?.[0],
  };
  const asked = isFeedback ? { ...settings, expected: undefined, group: undefined, data: "feedback" } : settings;
  return (
    <a class="button primary" href={newRunHref({ ...again, ...(asked ?? { scorer: recipe?.primary }) })}>
      Set up again
    </a>
  );
}

function ShipCandidate({ run, name, number }: { run: StoredRun; name: string; number: number }) {
  const baseline = run.prompts[0]?.name === name ? run.prompts[0].number : undefined;
  return (
    <Ship name={name} version={number} proof={{ baseline, reason: `Proven better in run ${run.id}` }}>
      {(served) => (
        <StartRollout name={name} version={number} run={run.id}>
          {served !== baseline && (
            <Notice tone="warn">
              Its rival will be version {served}, which is served now and was not in this run.
            </Notice>
          )}
        </StartRollout>
      )}
    </Ship>
  );
}
