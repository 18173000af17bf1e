import type { Rollout, RolloutState } from "@x/client";
import { Badge, type Tone } from "../ui/text.js";

export const states: Record<RolloutState, { readonly label: string; readonly tone: Tone }> = {
  proposed: { label: "Awaits approval", tone: "warn" },
  running: { label: "Running", tone: "info" },
  promoted: { label: "Promoted", tone: "good" },
  "rolled-back": { label: "Rolled back", tone: "bad" },
  inconclusive: { label: "Inconclusive", tone: "neutral" },
  stopped: { label: "Stopped", tone: "neutral" },
};

export const isOpen = ({ state }: Rollout) => state === "proposed" || state === "running";

export const subjectOf = ({ baseline, candidate }: Rollout) =>
  `Version ${candidate.number} against version ${baseline.number}`;

/** Of the lift alone, which may look good though a guardrail ended the rollout. */
export const liftTone = ({ interval }: Rollout): Tone =>
  interval && interval[0] > 0 ? "good" : interval && interval[1] < 0 ? "bad" : "info";

export function RolloutBadge({ state }: { state: RolloutState }) {
  return (
    <Badge tone={states[state].tone} live={state === "running"}>
      {states[state].label}
    </Badge>
  );
}
