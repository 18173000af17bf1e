import type { Rollout } from "@x/client";
import { dollars, duration, none, percent, whole } from "../lib/format.js";
import { Card } from "../ui/layout.js";
import { Table } from "../ui/table.js";

export function Arms({ rollout: { baseline, candidate } }: { rollout: Rollout }) {
  const arms = [
    { role: "Baseline", ...baseline },
    { role: "Candidate", ...candidate },
  ];
  const titled = ({ role, number }: (typeof arms)[number]) => (
    <>
      <strong>{role}</strong> <span class="muted">version {number}</span>
    </>
  );
  return (
    <Card
      title="The two groups"
      note="The score counts every user, and the rating only those who gave feedback or met an error."
    >
      <Table
        label="The two groups"
        rows={arms}
        keyOf={({ role }) => role}
        columns={[
          { label: "Group", cell: titled },
          { label: "Users", kind: "number", cell: ({ users }) => whole(users) },
          { label: "Score", kind: "number", cell: ({ score }) => percent(score) },
          { label: "Rated users", kind: "number", cell: ({ rated }) => whole(rated) },
          { label: "Rating", kind: "number", cell: ({ rating }) => percent(rating) },
          { label: "Requests", kind: "number", cell: ({ executions }) => whole(executions) },
          { label: "Errors", kind: "number", cell: ({ errors }) => whole(errors) },
          { label: "Latency", kind: "number", cell: ({ latencyMs }) => duration(latencyMs) },
          { label: "Cost each", kind: "number", cell: ({ cost }) => (cost === null ? none : dollars(cost)) },
        ]}
      />
    </Card>
  );
}
