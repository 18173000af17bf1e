import { plainPercent, type RunScore, type StoredRun } from "@x/core";
import { Meter } from "../chart/marks.js";
import { percent, points, whole } from "../lib/format.js";
import { Card } from "../ui/layout.js";
import { type Column, Table } from "../ui/table.js";
import { Name } from "../ui/text.js";

const fieldPrefix = "fields.";
const mostFields = 12;

export function Scores({ run }: { run: StoredRun }) {
  const { scores = [] } = run;
  const fields = scores.filter(({ name }) => name.startsWith(fieldPrefix)).sort((a, b) => a.score - b.score);
  const weakest = fields.map((each) => ({ ...each, name: each.name.slice(fieldPrefix.length) }));
  const others = scores.filter((each) => !fields.includes(each));
  const level = scores.some(({ lift }) => lift !== undefined)
    ? `Intervals of lifts are ${plainPercent(run.result?.confidence ?? 0.95)}, and others 95%.`
    : "Intervals are 95%.";
  return (
    <>
      {others.length > 1 && (
        <Card title="Scores" note={`The score ${run.recipe?.primary} decides. ${level}`}>
          <ScoreTable label="Scores" scores={others} />
        </Card>
      )}
      {fields.length > 0 && (
        <Card title="Weakest fields" note="How often each field of the answer is right, the lowest first.">
          <ScoreTable label="Weakest fields" scores={weakest.slice(0, mostFields)} />
          {weakest.length > mostFields && (
            <details>
              <summary>The other {weakest.length - mostFields}</summary>
              <ScoreTable label="Other fields" scores={weakest.slice(mostFields)} />
            </details>
          )}
        </Card>
      )}
    </>
  );
}

function ScoreTable({ label, scores }: { label: string; scores: readonly RunScore[] }) {
  const compared = scores.some(({ lift }) => lift !== undefined);
  const columns: (Column<RunScore> | false)[] = [
    { label: "Name", cell: ({ name }) => <Name>{name}</Name> },
    { label: "Rows", kind: "number", cell: ({ rows }) => whole(rows) },
    compared && { label: "Baseline", kind: "number", cell: ({ baseline }) => percent(baseline) },
    {
      label: compared ? "Candidate" : "Score",
      kind: "tight",
      cell: ({ score }) => (
        <span class="gauge">
          <span>{percent(score)}</span>
          <Meter share={score} />
        </span>
      ),
    },
    compared && { label: "Lift", kind: "number", cell: ({ lift }) => (lift === undefined ? "" : points(lift)) },
    {
      label: "Interval",
      kind: "number",
      cell: ({ interval, lift }) =>
        interval.map((end) => (lift === undefined ? percent(end) : points(end))).join(" to "),
    },
  ];
  return <Table label={label} columns={columns} rows={scores} keyOf={({ name }) => name} />;
}
