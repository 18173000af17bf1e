import type { ExecutionRecord, FeedbackRecord } from "@x/client";
import { get } from "../lib/api.js";
import { textOf } from "../lib/format.js";
import { promptHref } from "../lib/links.js";
import { chosen, go, hrefWith, useRoute } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { Card } from "../ui/layout.js";
import { OlderPager } from "../ui/list-parts.js";
import { Empty, Loaded } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { Name, Text, Time } from "../ui/text.js";
import { KindBadge, kindIds, kinds, NoFeedback } from "./words.js";

type Entry = FeedbackRecord & { readonly execution?: ExecutionRecord };

export function FeedbackList({ name }: { name?: string }) {
  const { query } = useRoute();
  const [type, cursor] = [chosen(query.get("type"), kindIds), query.get("cursor") || undefined];
  const state = useLoad((signal) => get(["feedback"], { name, type, cursor, limit: 25 }, signal), [name, type, cursor]);
  const filter = (
    <select
      class="filter"
      aria-label="Kind"
      value={type ?? ""}
      onChange={(event) => go(hrefWith({ type: event.currentTarget.value, cursor: undefined }))}
    >
      <option value="">All kinds</option>
      {kindIds.map((id) => (
        <option key={id} value={id}>
          {kinds[id]}
        </option>
      ))}
    </select>
  );
  const nothing = type ? (
    <Empty icon="search" title="No feedback of this kind">
      Choose another kind or prompt.
    </Empty>
  ) : (
    <NoFeedback title="No feedback yet" />
  );
  return (
    <>
      <Card title="Newest first" actions={filter}>
        <Loaded state={state}>{({ items }) => (items.length > 0 ? <Entries entries={items} /> : nothing)}</Loaded>
      </Card>
      <OlderPager cursor={state.data?.next} />
    </>
  );
}

/** @param ids A list as JSON. */
export function PatternAnswers({ ids }: { ids: string }) {
  const state = useLoad(async (signal) => get(["feedback", "found"], { id: JSON.parse(ids) }, signal), [ids]);
  return (
    <Card
      title="The newest answers of this pattern"
      actions={<a href={hrefWith({ ids: undefined })}>Show all feedback</a>}
    >
      <Loaded state={state}>{({ items }) => <Entries entries={items} />}</Loaded>
    </Card>
  );
}

const short = (text?: string) =>
  text === undefined ? <span class="muted">Not recorded</span> : <Text text={text} most={160} />;

function inputOf({ input, execution }: Entry) {
  const values = Object.entries(input ?? execution?.input ?? {});
  const lines = values.map(([name, value]) => `${values.length > 1 ? `${name}: ` : ""}${textOf(value)}`);
  return short(lines.length > 0 ? lines.join("\n") : undefined);
}

function Entries({ entries }: { entries: readonly Entry[] }) {
  const said = ({ type, comment, correction }: Entry) => (
    <div class="said">
      <KindBadge type={type} />
      {comment && <div>{short(comment)}</div>}
      {correction && (
        <div>
          <span class="muted small">Should have been</span>
          {short(correction)}
        </div>
      )}
    </div>
  );
  function when(entry: Entry) {
    const name = entry.name ?? entry.execution?.name;
    return (
      <>
        <Time at={entry.at} />
        {name && (
          <div class="small">
            <a href={promptHref(name)}>
              <Name>{name}</Name>
            </a>
          </div>
        )}
      </>
    );
  }
  return (
    <Table
      label="Feedback"
      rows={entries}
      keyOf={({ id }) => id}
      columns={[
        { label: "Input", kind: "wide", cell: inputOf },
        { label: "Answer", cell: ({ output, execution }) => short(output ?? execution?.output) },
        { label: "Feedback", cell: said },
        { label: "When", cell: when },
      ]}
    />
  );
}
