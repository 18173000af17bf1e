import type { Rollout, RolloutGuardrail } from "@x/client";
import { counted, plainPercent } from "@x/core";
import { dollars, duration, none, percent, points } from "../lib/format.js";
import { Card } from "../ui/layout.js";
import { Notice } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { Badge } from "../ui/text.js";

const times = (limit: number) => `At most ${limit} times the baseline’s`;
const guardrails = {
  errors: { label: "Errors", show: percent, rule: (limit: number) => `At most ${points(limit)} points` },
  latency: { label: "Latency", show: duration, rule: times },
  cost: { label: "Cost", show: dollars, rule: times },
  ratings: { label: "Rating", show: percent, rule: () => "No lower than the baseline’s" },
};

const badges = {
  ok: ["Holds", "good"],
  breached: ["Breached", "bad"],
  waiting: ["No data", "neutral"],
  doubtful: ["In doubt", "warn"],
  off: ["Off", "neutral"],
} as const;

interface Check extends Record<"label" | "rule" | "baseline" | "candidate", string> {
  readonly state: keyof typeof badges;
}

function checkOf({ name, state, limit, baseline, candidate }: RolloutGuardrail): Check {
  const { label, show, rule } = guardrails[name];
  const shown = (value: number | null) => (value === null ? none : show(value));
  return {
    label,
    // With figures on both sides, it waits because they look bad and chance could still explain that.
    state: state === "waiting" && baseline !== null && candidate !== null ? "doubtful" : state,
    rule: limit === null ? none : rule(limit),
    baseline: shown(baseline),
    candidate: shown(candidate),
  };
}

/** The guardrails, and whether the records can be trusted. */
export function Checks({ rollout }: { rollout: Rollout }) {
  const { sampleRatio, settings, dropped, unassigned } = rollout;
  const { observed, mismatch } = sampleRatio;
  const ratio: Check = {
    label: "Sample ratio",
    state: mismatch ? "breached" : observed === null ? "waiting" : "ok",
    rule: `About ${plainPercent(settings.share)} of users get the candidate`,
    baseline: percent(observed === null ? null : 1 - observed),
    candidate: percent(observed),
  };
  return (
    <Card title="Guardrails" note="A breach ends the rollout. It counts only once chance cannot explain it.">
      {dropped > 0 && (
        <Notice tone="warn">
          Applications had to drop {counted(dropped, "record")}, or sent them too late, so this rollout can give no
          verdict. Once they reach the server again, start a new one.
        </Notice>
      )}
      {unassigned > 0 && (
        <Notice>
          Left out of both groups: {counted(unassigned, "request")} that named no user, or not this rollout.
        </Notice>
      )}
      <Table
        label="Guardrails"
        rows={[...rollout.guardrails.map(checkOf), ratio]}
        keyOf={({ label }) => label}
        columns={[
          { label: "Check", cell: ({ label }) => <strong>{label}</strong> },
          { label: "State", cell: ({ state }) => <Badge tone={badges[state][1]}>{badges[state][0]}</Badge> },
          { label: "Rule", cell: ({ rule }) => rule },
          { label: "Baseline", kind: "number", cell: ({ baseline }) => baseline },
          { label: "Candidate", kind: "number", cell: ({ candidate }) => candidate },
        ]}
      />
    </Card>
  );
}
