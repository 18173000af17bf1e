import type { Rollout } from "@x/client";
import { plainPercent } from "@x/core";
import { MiniInterval } from "../chart/interval.js";
import { get } from "../lib/api.js";
import { none, points, whole } from "../lib/format.js";
import { rolloutHref, runsHref } from "../lib/links.js";
import { chosen, hrefWith, useRoute } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { Card, Page, Tabs } from "../ui/layout.js";
import { OlderPager, OnePrompt } from "../ui/list-parts.js";
import { Empty, Loaded } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { Name, Time } from "../ui/text.js";
import { liftTone, RolloutBadge, states, subjectOf } from "./words.js";

const filters = ["proposed", "running", "promoted", "rolled-back"] as const;

export function RolloutList() {
  const { query } = useRoute();
  const [name, cursor] = [query.get("name") || undefined, query.get("cursor") || undefined];
  const state = chosen(query.get("state"), filters);
  const rollouts = useLoad((signal) => get(["rollouts"], { name, state, cursor }, signal), [name, state, cursor], {
    refresh: () => 10_000,
  });
  const tabs = [undefined, ...filters].map((each) => ({
    label: each ? states[each].label : "All",
    href: hrefWith({ state: each, cursor: undefined }),
    current: each === state,
  }));
  const toRuns = (
    <a class="button primary" href={runsHref(name)}>
      Go to Runs
    </a>
  );
  const nothing = state ? (
    <Empty icon="search" title="No rollout is in this state">
      Choose another filter.
    </Empty>
  ) : (
    <Empty icon="rollout" title="No rollouts yet" action={toRuns}>
      When a run proves a version better, start a rollout from its page to try that version on some of your users.
    </Empty>
  );
  const lead = name ? (
    <OnePrompt name={name} />
  ) : (
    "New versions tried on a share of your users, before everybody gets them."
  );
  return (
    <Page title="Rollouts" lead={lead}>
      {(state || rollouts.data?.items.length !== 0) && <Tabs label="Rollouts by state" tabs={tabs} />}
      <Loaded state={rollouts}>
        {(page) => (
          <>
            <Card>{page.items.length > 0 ? <RolloutTable rollouts={page.items} /> : nothing}</Card>
            <OlderPager cursor={page.next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function RolloutTable({ rollouts }: { rollouts: readonly Rollout[] }) {
  const reach = Math.max(0.05, ...rollouts.flatMap(({ interval }) => interval?.map(Math.abs) ?? []));
  function liftOf(rollout: Rollout) {
    const { lift, interval } = rollout;
    if (lift === null) return <span class="muted">{none}</span>;
    return (
      <span class="gauge">
        <span>{points(lift)}</span>
        {interval && <MiniInterval value={lift} interval={interval} tone={liftTone(rollout)} reach={reach} />}
      </span>
    );
  }
  const titled = (rollout: Rollout) => (
    <>
      <a class="row-link" href={rolloutHref(rollout.id)}>
        <Name>{rollout.name}</Name>
      </a>
      <div class="muted small">{subjectOf(rollout)}</div>
    </>
  );
  return (
    <Table
      label="Rollouts"
      rows={rollouts}
      keyOf={({ id }) => id}
      columns={[
        { label: "Prompt", kind: "wide", cell: titled },
        { label: "State", cell: ({ state }) => <RolloutBadge state={state} /> },
        { label: "Lift, points", cell: liftOf },
        { label: "Share", kind: "number", cell: ({ settings }) => plainPercent(settings.share) },
        { label: "Users", kind: "number", cell: ({ baseline, candidate }) => whole(baseline.users + candidate.users) },
        { label: "Created", kind: "number", cell: ({ createdAt }) => <Time at={createdAt} /> },
      ]}
    />
  );
}
