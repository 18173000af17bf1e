import { plainPercent, type RunScore, type StoredRun } from "@x/core";
import { percent, points, whole } from "../lib/format.js";
import { Card } from "../ui/layout.js";
import { type Column, Table } from "../ui/table.js";
import { Name } from "../ui/text.js";

export function Scores({ run: { scores = [], recipe, result } }: { run: StoredRun }) {
  if (scores.length < 2) return null;
  const compared = scores.some(({ lift }) => lift !== undefined);
  const columns: (Column<RunScore> | false)[] = [
    { label: "Name", cell: ({ name }) => <Name>{name}</Name> },
    { label: "Rows", kind: "number", cell: ({ rows }) => whole(rows) },
    compared && { label: "Baseline", kind: "number", cell: ({ baseline }) => percent(baseline) },
    { label: compared ? "Candidate" : "Score", kind: "number", cell: ({ score }) => percent(score) },
    compared && { label: "Lift", kind: "number", cell: ({ lift }) => (lift === undefined ? "" : points(lift)) },
    {
      label: "Interval",
      kind: "number",
      cell: ({ interval, lift }) =>
        interval.map((end) => (lift === undefined ? percent(end) : points(end))).join(" to "),
    },
  ];
  const level = compared
    ? `Intervals of lifts are ${plainPercent(result?.confidence ?? 0.95)}, and others 95%.`
    : "Intervals are 95%.";
  return (
    <Card title="Scores" note={`The score ${recipe?.primary} decides. ${level}`}>
      <Table label="Scores" columns={columns} rows={scores} keyOf={({ name }) => name} />
    </Card>
  );
}
