import type { Rollout } from "@x/client";
import { counted, plainPercent } from "@x/core";
import { get, send } from "../lib/api.js";
import { duration, typeset, whole } from "../lib/format.js";
import { promptHref, rolloutsHref, runHref } from "../lib/links.js";
import { useLoad } from "../lib/use-load.js";
import { useCaller } from "../shell/caller.js";
import { Card, Facts, Page } from "../ui/layout.js";
import { Loaded } from "../ui/states.js";
import { Name, Time } from "../ui/text.js";
import { RolloutActions } from "./actions.js";
import { Arms } from "./arms.js";
import { Checks } from "./checks.js";
import { Evidence } from "./evidence.js";
import { Standing } from "./standing.js";
import { isOpen, RolloutBadge, states, subjectOf } from "./words.js";

/** No worker looks at a proposal, and only a check finds that a commit or a deploy has overtaken it. */
async function load(id: string, isAdmin: boolean, signal: AbortSignal): Promise<Rollout> {
  const rollout = await get(["rollouts", id], {}, signal);
  return isAdmin && rollout.state === "proposed" ? send("POST", ["rollouts", id, "check"]) : rollout;
}

export function RolloutPage({ id }: { id: string }) {
  const { isAdmin } = useCaller();
  const state = useLoad((signal) => load(id, isAdmin, signal), [id], {
    refresh: (rollout) => isOpen(rollout) && 3000,
  });
  const { data: rollout } = state;
  const lead = rollout && (
    <>
      {subjectOf(rollout)}, for <Name>{rollout.label}</Name> · <Time at={rollout.createdAt} exact />
    </>
  );
  const actions = rollout && (
    <>
      <a class="button" href={promptHref(rollout.name)}>
        Open the prompt
      </a>
      {rollout.run && (
        <a class="button" href={runHref(rollout.run)}>
          See the run
        </a>
      )}
      {isAdmin && <RolloutActions rollout={rollout} onChange={state.reload} />}
    </>
  );
  return (
    <Page
      title={rollout?.name ?? "Rollout"}
      badge={rollout && <RolloutBadge state={rollout.state} />}
      back={{ href: rolloutsHref(), label: "Rollouts" }}
      {...{ lead, actions }}
    >
      <Loaded state={state}>
        {(loaded) => (
          <>
            <Standing rollout={loaded} />
            {loaded.state === "proposed" && loaded.run && isAdmin && <Evidence run={loaded.run} />}
            {loaded.startedAt !== undefined && (
              <>
                <Arms rollout={loaded} />
                <Checks rollout={loaded} />
              </>
            )}
            <div class="columns">
              <Events events={loaded.events} />
              <Rules {...loaded.settings} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Events({ events }: Pick<Rollout, "events">) {
  const toneOf = (type: Rollout["events"][number]["type"]) =>
    type === "started" ? "info" : type in states ? states[type as Rollout["state"]].tone : "warn";
  return (
    <Card title="Events">
      <ol class="events">
        {events.toReversed().map(({ at, type, message }) => (
          <li key={`${at} ${message}`} class={toneOf(type)}>
            <p class="text" dir="auto">
              {typeset(message)}
            </p>
            <span class="muted small">
              <Time at={at} exact />
            </span>
          </li>
        ))}
      </ol>
    </Card>
  );
}

function Rules({ share, test, sampleSize, alpha, windowSeconds, silentScore, maxUsers, maxDays }: Rollout["settings"]) {
  return (
    <Card title="Rules" note="Fixed from the start, so that watching cannot bend the result.">
      <Facts
        facts={[
          { label: "Share of users", value: plainPercent(share) },
          { label: "Test", value: test === "sequential" ? "Sequential" : `Once, at ${whole(sampleSize)} rated users` },
          { label: "Risk of a false win", value: plainPercent(alpha) },
          { label: "A user is scored after", value: duration(windowSeconds * 1000) },
          { label: "A silent user scores", value: plainPercent(silentScore) },
          { label: "Ends at the latest", value: `${counted(maxDays, "day")} or ${counted(maxUsers, "user")}` },
        ]}
      />
    </Card>
  );
}
