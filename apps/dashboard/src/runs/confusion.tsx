import type { StoredRun } from "@x/client";
import { Meter } from "../chart/marks.js";
import { none, percent, whole } from "../lib/format.js";
import { chosen, hrefWith, useRoute } from "../lib/route.js";
import { Card, Tabs } from "../ui/layout.js";
import { Table } from "../ui/table.js";
import { Name } from "../ui/text.js";
import { Matrix, otherAnswer } from "./matrix.js";

type Counts = NonNullable<StoredRun["confusion"]>;

/** A matrix of more labels needs scrolling, so the list comes first. */
const atAGlance = 12;

export function Confusion({ labels, counts, ofCandidate }: Counts & { ofCandidate: boolean }) {
  const given = chosen(useRoute().query.get("labels"), ["matrix", "weakest", "all"]);
  const view = given ?? (labels.length > atAGlance ? "weakest" : "matrix");
  const tabs = [
    { label: "By label", href: hrefWith({ labels: "weakest" }), current: view !== "matrix" },
    { label: "Matrix", href: hrefWith({ labels: "matrix" }), current: view === "matrix" },
  ];
  const note = `What the ${ofCandidate ? "candidate" : "prompt"} answered, for each label that was expected.`;
  return (
    <Card title="Confusion" note={note} actions={<Tabs label="Views of the confusion" tabs={tabs} />}>
      {view === "matrix" ? (
        <Matrix {...{ labels, counts }} />
      ) : (
        <ByLabel {...{ labels, counts }} all={view === "all"} />
      )}
    </Card>
  );
}

function ByLabel({ labels, counts, all }: Counts & { all: boolean }) {
  const lines = labels.map((label, at) => {
    const answers = counts[at] ?? [];
    const rows = answers.reduce((sum, count) => sum + count, 0);
    const mistakes = answers.flatMap((count, to) => (count && to !== at ? { count, label: labels[to] } : []));
    return { label, rows, right: (answers[at] ?? 0) / rows, mistakes: mistakes.sort((a, b) => b.count - a.count) };
  });
  lines.sort((a, b) => a.right - b.right || b.rows - a.rows);
  const rightOf = ({ right }: { right: number }) => (
    <span class="gauge">
      <span>{percent(right)}</span>
      <Meter share={right} />
    </span>
  );
  const mistakesOf = ({ mistakes }: (typeof lines)[number]) =>
    mistakes.length === 0 ? (
      none
    ) : (
      <div class="row">
        {mistakes.slice(0, 3).map(({ label, count }) => (
          <span key={label} class="mistake">
            {label === undefined ? <i>{otherAnswer}</i> : <Name>{label}</Name>}{" "}
            <span class="muted">×{whole(count)}</span>
          </span>
        ))}
        {mistakes.length > 3 && <span class="muted small">and {mistakes.length - 3} more</span>}
      </div>
    );
  return (
    <>
      <Table
        label="Labels, the weakest first"
        rows={all ? lines : lines.slice(0, atAGlance)}
        keyOf={({ label }) => label}
        columns={[
          { label: "Expected", cell: ({ label }) => <Name>{label}</Name> },
          { label: "Rows", kind: "number", cell: ({ rows }) => whole(rows) },
          { label: "Right", kind: "tight", cell: rightOf },
          { label: "Mistaken for", cell: mistakesOf },
        ]}
      />
      {lines.length > atAGlance && (
        <a class="small" href={hrefWith({ labels: all ? "weakest" : "all" })}>
          {all ? "Show only the weakest" : `These are the weakest. Show all ${lines.length} labels`}
        </a>
      )}
    </>
  );
}
