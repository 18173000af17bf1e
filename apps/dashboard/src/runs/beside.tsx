import { counted } from "@x/core";
import { IntervalPlot } from "../chart/interval.js";
import { get, getAll } from "../lib/api.js";
import type { At } from "../lib/endpoints.js";
import { dateTime, none, percent, whole } from "../lib/format.js";
import { runHref } from "../lib/links.js";
import { go, hrefWith, useRoute } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { Choice } from "../ui/form.js";
import { Card, Facts, Page } from "../ui/layout.js";
import { Empty, Loaded, Notice } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { Name, Text } from "../ui/text.js";
import { Values } from "./rows/details.js";
import { subjectOf, titleOf } from "./words.js";

type Changes = At<"GET", ["runs", string, "changes"]>["reply"];

const mostRows = 50;
/** The hashes only tell that two things differ, which being listed says too. */
const withoutHashes = (text: string) => text.replace(/ \([\da-f]{8,}\)/g, "");

export function Beside({ id }: { id: string }) {
  const runs = useLoad((signal) => getAll(["runs"], signal), []);
  const own = runs.data?.find((run) => run.id === id);
  const others = runs.data?.filter((run) => run !== own && run.result && !run.rowsPruned) ?? [];
  const earlier = others.find(({ name, createdAt }) => name === own?.name && createdAt <= (own?.createdAt ?? 0));
  const since = useRoute().query.get("other") ?? (earlier ?? others[0])?.id;
  const changes = useLoad(
    async (signal) => (since ? get(["runs", id, "changes"], { since }, signal) : null),
    [id, since],
  );
  const options = others.map(
    (run) => [run.id, `${titleOf(run)}: ${subjectOf(run)}, ${run.model}, ${dateTime(run.createdAt)}`] as const,
  );
  const choice = () => (
    <Card>
      {since ? (
        <Choice
          label="The other run"
          value={since}
          options={options}
          onChange={(other) => go(hrefWith({ other }), { replace: true })}
        />
      ) : (
        <Empty icon="run" title="There is no other run">
          Run the same rows again after a change, and this shows which of them moved.
        </Empty>
      )}
    </Card>
  );
  return (
    <Page title="Two runs side by side" back={{ href: runHref(id), label: "The run" }}>
      <Loaded state={runs}>{choice}</Loaded>
      {since && <Loaded state={changes}>{(found) => found && <Differences {...found} />}</Loaded>}
    </Page>
  );
}

function Differences({ changed, rows, scores, fixed, broken }: Changes) {
  const [low = 0, high = 0] = scores?.interval ?? [];
  return (
    <>
      <Card title="On the rows that both have">
        {scores ? (
          <IntervalPlot
            kind="lift"
            value={scores.lift}
            interval={scores.interval}
            confidence={0.95}
            tone={low > 0 ? "good" : high < 0 ? "bad" : "warn"}
          />
        ) : (
          <Notice>No row has a score in both runs.</Notice>
        )}
        <Facts
          large
          facts={[
            { label: "The other run", value: percent(scores?.before) },
            { label: "This run", value: percent(scores?.after) },
            {
              label: "Shared rows",
              value: whole(rows.shared),
              note: `${whole(rows.onlyBefore + rows.onlyAfter)} are in only one`,
            },
          ]}
        />
        {rows.relabelled > 0 && (
          <Notice tone="warn">The right answer differs on {counted(rows.relabelled, "row")}.</Notice>
        )}
      </Card>
      {changed.length > 0 && (
        <Card title="What differs" note={changed.length > 1 && "Any of these may be the cause of a change."}>
          <Table
            label="What differs"
            rows={changed}
            keyOf={({ what }) => what}
            columns={[
              { label: "Part", kind: "tight", cell: ({ what }) => what },
              { label: "The other run", cell: ({ before }) => <Name>{withoutHashes(before)}</Name> },
              { label: "This run", cell: ({ after }) => <Name>{withoutHashes(after)}</Name> },
            ]}
          />
        </Card>
      )}
      <Moved title="Broken" rows={broken} />
      <Moved title="Fixed" rows={fixed} />
    </>
  );
}

function Moved({ title, rows }: { title: string; rows: Changes["fixed"] }) {
  if (rows.length === 0) return null;
  const shown = (text?: string) => (text === undefined ? none : <Text text={text} most={200} />);
  return (
    <Card
      title={`${title}: ${counted(rows.length, "row")}`}
      note={rows.length > mostRows && `Here are the first ${mostRows}.`}
    >
      <Table
        label={`${title} rows`}
        rows={rows.slice(0, mostRows)}
        keyOf={(row) => rows.indexOf(row)}
        columns={[
          { label: "Input", kind: "wide", cell: ({ input }) => <Values values={input} /> },
          { label: "Expected", cell: ({ after }) => shown(after.expected) },
          { label: "The other run", cell: ({ before }) => shown(before.output) },
          { label: "This run", cell: ({ after }) => shown(after.output) },
        ]}
      />
    </Card>
  );
}
