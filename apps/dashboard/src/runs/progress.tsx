import type { RunSummary } from "@x/client";
import { Meter } from "../chart/marks.js";
import { dollars, duration, whole } from "../lib/format.js";
import { Card, Facts } from "../ui/layout.js";
import { Notice } from "../ui/states.js";

const phases = {
  evaluate: "Scoring the answers, row by row.",
  search: "Trying new prompts, to find the most promising.",
  prove: "Testing the most promising prompt on rows that the search never saw.",
  draft: "Drafting rows.",
};

export function Progress({ run }: { run: RunSummary }) {
  const { state, progress, calls, budget, createdAt, startedAt = createdAt } = run;
  const waited = Math.max(0, Date.now() - startedAt);
  const doing = state === "queued" ? "Waiting for a worker." : progress ? phases[progress.phase] : "Starting.";
  return (
    <Card>
      <div>
        <p class="sentence" role="status">
          {run.cancelling ? "Stopping." : doing}
        </p>
        <p class="lead small">This page follows the run. You may leave it and come back.</p>
      </div>
      <Meter share={progress?.total ? progress.done / progress.total : 0} />
      {state === "queued" && waited > 15_000 && (
        <Notice tone="warn">
          No worker has taken it yet. They may be busy with other runs. If the server was started with{" "}
          <code>--no-worker</code>, run <code>whetstone worker</code> with the same model.
        </Notice>
      )}
      <Facts
        facts={[
          { label: "Answers", value: progress ? `${whole(progress.done)} of at most ${whole(progress.total)}` : "0" },
          { label: "Model calls", value: `${whole(calls)}${budget?.calls ? ` of ${whole(budget.calls)}` : ""}` },
          { label: "Cost so far", value: dollars(run.cost) },
          { label: "Time", value: duration(Math.ceil(waited / 1000) * 1000) },
        ]}
      />
    </Card>
  );
}
