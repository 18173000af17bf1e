import type { Move } from "@x/client";
import { getAll } from "../lib/api.js";
import { none } from "../lib/format.js";
import { useRoute } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { useCaller } from "../shell/caller.js";
import { Card } from "../ui/layout.js";
import { OlderPager } from "../ui/list-parts.js";
import { Empty, Loaded } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { Badge, Name, Text, Time } from "../ui/text.js";
import { numberIn, type Subject, tabHref } from "./data.js";
import { Move as MoveButton } from "./moves.js";
import { LabelBadge } from "./words.js";

const pageSize = 25;

export function Labels({ prompt }: { prompt: Subject }) {
  const { name, standing, versions } = prompt;
  const { isAdmin } = useCaller();
  const first = numberIn(useRoute().query, "cursor") ?? 0;
  const moves = useLoad(
    async (signal) => (await getAll(["prompts", name, "moves"], signal)).filter(({ kind }) => kind === "label"),
    [name, standing],
    { keep: true },
  );
  const linked = (version?: number) =>
    version ? <a href={tabHref(name, "", { version })}>Version {version}</a> : none;
  const numberOf = (id?: string) => versions.find((each) => each.id === id)?.number;
  const why = ({ reason, rollback }: Move) => (
    <>
      {rollback && <Badge tone="warn">Rollback</Badge>}
      {reason ? <Text text={reason} most={160} /> : !rollback && none}
    </>
  );
  const history = (all: readonly Move[]) =>
    all.length === 0 ? (
      <Card>
        <Empty icon="prompt" title="No labels yet">
          A label such as “production” says which version applications get. Choose one under{" "}
          <a href={tabHref(name)}>Versions</a>, and promote it.
        </Empty>
      </Card>
    ) : (
      <>
        <Card title="Every move">
          <Table
            label="Moves of labels"
            rows={[...all.entries()].slice(first, first + pageSize)}
            keyOf={([at]) => all.length - at}
            columns={[
              { label: "Label", cell: ([, { ref }]) => <LabelBadge label={ref} /> },
              { label: "From", kind: "tight", cell: ([, { from }]) => linked(numberOf(from)) },
              { label: "To", kind: "tight", cell: ([, { to }]) => (to ? linked(numberOf(to)) : "Removed") },
              { label: "Reason", kind: "wide", cell: ([, move]) => why(move) },
              { label: "By", cell: ([, { author }]) => <Name>{author ?? none}</Name> },
              { label: "When", kind: "number", cell: ([, { at }]) => <Time at={at} /> },
            ]}
          />
        </Card>
        <OlderPager cursor={first + pageSize < all.length ? String(first + pageSize) : undefined} />
      </>
    );
  return (
    <>
      {standing.labels.length > 0 && (
        <Card title="Labels" note="Each says which version the applications that ask for it get.">
          <Table
            label="Labels"
            rows={standing.labels}
            keyOf={({ label }) => label}
            columns={[
              { label: "Label", kind: "wide", cell: ({ label }) => <LabelBadge label={label} /> },
              { label: "Now", cell: ({ version }) => linked(version) },
              { label: "Before", cell: ({ previous }) => linked(previous) },
              isAdmin && {
                label: "Action",
                kind: "number",
                cell: ({ label, previous }) => (
                  <div class="row end">
                    {previous && <MoveButton kind="rollback" {...{ name, label }} onClose={prompt.changed} />}
                    <MoveButton kind="remove" {...{ name, label }} onClose={prompt.changed} />
                  </div>
                ),
              },
            ]}
          />
        </Card>
      )}
      <Loaded state={moves}>{history}</Loaded>
    </>
  );
}
