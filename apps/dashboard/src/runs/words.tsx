import type { RunKind, RunResult, RunSummary } from "@x/client";
import { tooManyErrors } from "@x/core";
import { Badge, type Tone } from "../ui/text.js";

const kindNames: Record<RunKind, string> = {
  evaluate: "Evaluation",
  compare: "Comparison",
  improve: "Improvement",
};

const verdicts = { better: "Better", worse: "Worse", mixed: "Mixed", "not-proven": "Not proven" };
const tones = { better: "good", worse: "bad", mixed: "bad", "not-proven": "warn" } as const;

export const isLive = ({ state }: RunSummary) => state === "queued" || state === "running";
export const titleOf = (run: RunSummary) => run.name ?? "Unnamed prompt";
export const toneOf = ({ verdict }: RunResult): Tone => (verdict ? tones[verdict] : "info");

/** An improvement that ended with the prompt that it began with. */
export const foundNothing = ({ kind, prompts: [first, second] }: RunSummary) =>
  kind === "improve" && second !== undefined && first?.version === second.version;

/** As in "Comparison of versions 1 and 3". */
export function subjectOf(run: RunSummary): string {
  const { kind, prompts } = run;
  const [first, second] = prompts.map(({ number }) => number);
  if (first === undefined || prompts.some(({ name }) => name !== run.name)) return kindNames[kind];
  if (second === undefined || foundNothing(run)) return `${kindNames[kind]} of version ${first}`;
  return kind === "improve"
    ? `Improvement from version ${first} to ${second}`
    : `Comparison of versions ${first} and ${second}`;
}

export function RunBadge({ run }: { run: RunSummary }) {
  const { state, result } = run;
  if (isLive(run)) {
    return (
      <Badge tone="info" live>
        {run.cancelling ? "Cancelling" : state === "queued" ? "Queued" : "Running"}
      </Badge>
    );
  }
  if (state === "failed") return <Badge tone="bad">Failed</Badge>;
  if (!result) return <Badge>Cancelled</Badge>;
  if (tooManyErrors(result)) return <Badge tone="bad">Many rows failed</Badge>;
  if (foundNothing(run)) return <Badge>No change</Badge>;
  return result.verdict ? <Badge tone={toneOf(result)}>{verdicts[result.verdict]}</Badge> : <Badge>Scored</Badge>;
}
