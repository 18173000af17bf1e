import type { RunResult, RunSummary } from "@x/client";
import { tooManyErrors } from "@x/core";
import { MiniInterval } from "../chart/interval.js";
import { get } from "../lib/api.js";
import { none, percent, points, whole } from "../lib/format.js";
import { newRunHref, runHref } from "../lib/links.js";
import { useRoute } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { useCaller } from "../shell/caller.js";
import { Icon } from "../ui/icon.js";
import { Card, Page } from "../ui/layout.js";
import { OlderPager, OnePrompt } from "../ui/list-parts.js";
import { Empty, Loaded } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { Name, Time } from "../ui/text.js";
import { foundNothing, isLive, RunBadge, subjectOf, titleOf, toneOf } from "./words.js";

export function RunList() {
  const { query } = useRoute();
  const [name, cursor] = [query.get("name") || undefined, query.get("cursor") || undefined];
  const runs = useLoad((signal) => get(["runs"], { name, cursor }, signal), [name, cursor], {
    refresh: ({ items }) => (items.some(isLive) ? 2000 : 10_000),
  });
  const start = useCaller().isAdmin && (
    <a class="button primary" href={newRunHref({ name })}>
      <Icon name="plus" /> New run
    </a>
  );
  const lead = name ? <OnePrompt name={name} /> : "Prompts tested on examples, and whether a change helped.";
  return (
    <Page title="Runs" lead={lead} actions={runs.data?.items.length !== 0 && start}>
      <Loaded state={runs}>
        {(page) => (
          <>
            <Card>
              {page.items.length > 0 ? (
                <RunTable runs={page.items} />
              ) : (
                <Empty icon="run" title="No runs yet" action={start} command="whetstone improve PROMPT --data FILE">
                  Give a prompt some examples of what it should answer. Whetstone looks for a better one, and tests it
                  on examples that it has not seen.
                </Empty>
              )}
            </Card>
            <OlderPager cursor={page.next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

const rowsScored = ({ rows, errors }: RunResult) => `${errors ? `${whole(rows - errors)} of ` : ""}${whole(rows)}`;

function RunTable({ runs }: { runs: readonly RunSummary[] }) {
  const reach = Math.max(0.05, ...runs.flatMap(({ result }) => (result?.verdict ? result.interval.map(Math.abs) : [])));
  function liftOf(run: RunSummary) {
    const { result } = run;
    if (result?.lift === undefined || foundNothing(run) || tooManyErrors(result))
      return <span class="muted">{none}</span>;
    return (
      <span class="gauge">
        <span>{points(result.lift)}</span>
        <MiniInterval value={result.lift} interval={result.interval} tone={toneOf(result)} reach={reach} />
      </span>
    );
  }
  const titled = (run: RunSummary) => (
    <>
      <a class="row-link" href={runHref(run.id)}>
        <Name>{titleOf(run)}</Name>
      </a>
      <div class="muted small">{subjectOf(run)}</div>
    </>
  );
  return (
    <Table
      label="Runs"
      rows={runs}
      keyOf={({ id }) => id}
      columns={[
        { label: "Prompt", kind: "wide", cell: titled },
        { label: "Result", cell: (run) => <RunBadge run={run} /> },
        { label: "Lift, points", cell: liftOf },
        {
          label: "Score",
          kind: "number",
          cell: ({ result }) => (result && !tooManyErrors(result) ? percent(result.score ?? result.candidate) : none),
        },
        { label: "Rows", kind: "number", cell: ({ result }) => (result ? rowsScored(result) : none) },
        { label: "Started", kind: "number", cell: (run) => <Time at={run.createdAt} /> },
      ]}
    />
  );
}
