import type { BlindTest } from "@x/client";
import { Badge, type Tone } from "../ui/text.js";

export const toneOf = ({ verdict, noWorse }: BlindTest): Tone =>
  noWorse ? "good" : verdict === "worse" ? "bad" : "neutral";

export function subjectOf({ baseline, candidate }: BlindTest): string {
  const [other, isMoving] = [candidate.name !== baseline.name, candidate.model !== baseline.model];
  const ours = `${other ? `${candidate.name}, version` : "Version"} ${candidate.number}${isMoving ? ` on ${candidate.model}` : ""}`;
  return `${ours} against version ${baseline.number}`;
}

export function TestBadge({ test }: { test: BlindTest }) {
  if (test.state === "open") return <Badge tone="info">Open</Badge>;
  const labels = { better: "Better", worse: "Worse", "not-proven": test.noWorse ? "No worse" : "Not proven" };
  return <Badge tone={toneOf(test)}>{labels[test.verdict]}</Badge>;
}
