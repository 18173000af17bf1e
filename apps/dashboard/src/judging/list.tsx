import type { BlindTest } from "@x/client";
import { get } from "../lib/api.js";
import { whole } from "../lib/format.js";
import { blindTestHref, newBlindTestHref } from "../lib/links.js";
import { useRoute } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { useCaller } from "../shell/caller.js";
import { Icon } from "../ui/icon.js";
import { Card, Page } from "../ui/layout.js";
import { OlderPager } from "../ui/list-parts.js";
import { Empty, Loaded } from "../ui/states.js";
import { type Column, Table } from "../ui/table.js";
import { Name, Time } from "../ui/text.js";
import { subjectOf, TestBadge } from "./words.js";

const titled = (test: BlindTest) => (
  <>
    <a class="row-link" href={blindTestHref(test.id)}>
      <Name>{test.baseline.name}</Name>
    </a>
    <div class="muted small">
      <Name>{subjectOf(test)}</Name>
    </div>
  </>
);

const columns: Column<BlindTest>[] = [
  { label: "Prompt", kind: "wide", cell: titled },
  { label: "State", cell: (test) => <TestBadge test={test} /> },
  { label: "Judged by", cell: ({ judgedBy = "People" }) => <Name>{judgedBy}</Name> },
  { label: "Judgments", kind: "number", cell: ({ judgments }) => whole(judgments) },
  { label: "Created", kind: "number", cell: ({ createdAt }) => <Time at={createdAt} /> },
];

export function TestList() {
  const cursor = useRoute().query.get("cursor") || undefined;
  const tests = useLoad((signal) => get(["blind-tests"], { cursor, limit: 20 }, signal), [cursor], {
    refresh: () => 10_000,
  });
  const start = useCaller().isAdmin && (
    <a class="button primary" href={newBlindTestHref()}>
      <Icon name="plus" /> New blind test
    </a>
  );
  const nothing = (
    <Empty
      icon="check"
      title="No blind tests yet"
      action={start}
      command="whetstone judge BASELINE CANDIDATE --data INPUTS"
    >
      Two versions answer your inputs, and you say which answer is better, only where they differ. A few dozen choices
      often prove a gain.
    </Empty>
  );
  return (
    <Page
      title="Judging"
      lead="People choose between two versions’ answers, without knowing whose is whose."
      actions={tests.data?.items.length !== 0 && start}
    >
      <Loaded state={tests}>
        {({ items, next }) => (
          <>
            <Card>
              {items.length > 0 ? (
                <Table label="Blind tests" rows={items} keyOf={({ id }) => id} columns={columns} />
              ) : (
                nothing
              )}
            </Card>
            <OlderPager cursor={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
