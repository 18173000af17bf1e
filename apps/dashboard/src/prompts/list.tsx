import type { ApiStanding } from "@x/client";
import { counted } from "@x/core";
import type { ComponentChildren } from "preact";
import { get } from "../lib/api.js";
import { none, percent } from "../lib/format.js";
import { promptHref } from "../lib/links.js";
import { href, hrefWith, useRoute } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { useCaller } from "../shell/caller.js";
import { SearchBox } from "../ui/form.js";
import { Icon } from "../ui/icon.js";
import { Card, Page, Tabs } from "../ui/layout.js";
import { Empty, Failure, Loaded } from "../ui/states.js";
import { Pager, Table } from "../ui/table.js";
import { Name, Time } from "../ui/text.js";
import type { PromptInfo } from "./data.js";
import { HealthBadge, LabelBadge } from "./words.js";

export function PromptList() {
  const { query } = useRoute();
  const { isAdmin } = useCaller();
  const [search, cursor] = [query.get("search") || undefined, query.get("cursor") || undefined];
  const show = query.get("show");
  const filter = { search, cursor, label: show === "production" ? show : undefined, archived: show === "archived" };
  const prompts = useLoad((signal) => get(["prompts"], { ...filter, limit: 25 }, signal), [search, cursor, show], {
    keep: true,
    refresh: () => 10_000,
  });
  const tabs = Object.entries({ "": "All", production: "In production", archived: "Archived" }).map(([id, label]) => ({
    label,
    href: hrefWith({ show: id, cursor: undefined }),
    current: id === (show ?? ""),
  }));
  const create = isAdmin && (
    <a class="button primary" href={href(["prompts"], { new: 1 })}>
      <Icon name="plus" /> New prompt
    </a>
  );
  const nothing =
    search || show || cursor ? (
      <Empty icon="search" title="No prompt matches">
        Try other words, or <a href={href(["prompts"])}>show all prompts</a>.
      </Empty>
    ) : (
      <Empty icon="prompt" title="No prompts yet" command="whetstone commit FILE --name NAME">
        {isAdmin ? "Write your first with “New prompt”, or store" : "Store"} a file from the command line.
      </Empty>
    );
  const steps = [
    { label: "First", href: cursor && hrefWith({ cursor: undefined }) },
    { label: "Next", href: prompts.data?.next && hrefWith({ cursor: prompts.data.next }) },
  ];
  return (
    <Page title="Prompts" lead="What your applications ask of the model, and how well each is doing." actions={create}>
      <div class="row apart">
        <Tabs label="Prompts to show" tabs={tabs} />
        <SearchBox label="Search prompts" resets={{ cursor: undefined }} />
      </div>
      <Loaded state={prompts}>
        {({ items }) => (items.length > 0 ? <PromptTable prompts={items} /> : <Card>{nothing}</Card>)}
      </Loaded>
      <Pager label="Pages" steps={steps} />
    </Page>
  );
}

function PromptTable({ prompts }: { prompts: readonly PromptInfo[] }) {
  const { isAdmin } = useCaller();
  // Measuring takes longer than listing, so the names do not wait for it.
  const standings = useLoad(
    async (signal) => {
      const load = (name: string) => get(["prompts", name, "standing"], {}, signal);
      return new Map(await Promise.all(prompts.map(async ({ name }) => [name, await load(name)] as const)));
    },
    [prompts],
    { keep: true },
  );
  const measured = (cell: (standing: ApiStanding) => ComponentChildren) => (prompt: PromptInfo) => {
    const standing = standings.data?.get(prompt.name);
    return standing ? cell(standing) : <span class="muted">{standings.error ? none : "…"}</span>;
  };
  const titled = ({ name, description }: PromptInfo) => (
    <>
      <a class="row-link" href={promptHref(name)}>
        <Name>{name}</Name>
      </a>
      <div class="muted small one-line">
        <Name>{description}</Name>
      </div>
    </>
  );
  const labels = measured(({ labels }) => (
    <div class="badges">
      {labels.map((each) => (
        <LabelBadge key={each.label} {...each} />
      ))}
      {labels.length === 0 && <span class="muted">None</span>}
    </div>
  ));
  const health = measured(({ health }) =>
    health ? <HealthBadge health={health} /> : <span class="muted">No traffic yet</span>,
  );
  const success = measured(({ health }) => (
    <>
      {percent(health?.success)}
      {health && <div class="muted small">of {counted(health.executions, "answer")}</div>}
    </>
  ));
  return (
    <>
      <Failure error={standings.error} retry={standings.reload} />
      <Card>
        <Table
          label="Prompts"
          rows={prompts}
          keyOf={({ name }) => name}
          columns={[
            { label: "Prompt", kind: "wide", cell: titled },
            { label: "Labels", cell: labels },
            isAdmin && { label: "Health", kind: "tight", cell: health },
            isAdmin && { label: "Success", kind: "number", cell: success },
            { label: "Changed", kind: "number", cell: ({ head }) => <Time at={head.createdAt} /> },
          ]}
        />
      </Card>
      {isAdmin && (
        <p class="muted small">
          Success is the share of the served version’s latest answers that neither failed nor drew a complaint.
        </p>
      )}
    </>
  );
}
