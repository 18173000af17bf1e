import type { StoredRun } from "@x/client";
import { counted } from "@x/core";
import { dollars, duration, whole } from "../lib/format.js";
import { plainWords } from "../lib/plain-words.js";
import { Patch } from "../ui/diff.js";
import { Card, Facts } from "../ui/layout.js";
import { Failure, Notice } from "../ui/states.js";
import { Name, Time } from "../ui/text.js";
import { Candidates } from "./candidates.js";
import { Confusion } from "./confusion.js";
import { Progress } from "./progress.js";
import { Rows } from "./rows/rows.js";
import type { RowSource } from "./rows/source.js";
import { Scores } from "./scores.js";
import { Verdict } from "./verdict.js";
import { isLive, subjectOf } from "./words.js";

export function RunLead({ run }: { run: StoredRun }) {
  const source = run.recipe?.data.source?.replace(/^dataset:(.*)@(\d+)$/, "dataset $1, version $2");
  return (
    <>
      {subjectOf(run)} · <Name>{run.model}</Name> · {source && <Name>{source} · </Name>}
      <Time at={run.createdAt} exact />
    </>
  );
}

/** All of a run, for the dashboard and the report alike. It makes no request but through `rows`. */
export function RunView({ run, rows }: { run: StoredRun; rows: RowSource }) {
  const { state, result, error, warnings = [], diff, candidates = [], confusion } = run;
  return (
    <>
      {isLive(run) && <Progress run={run} />}
      {state === "failed" && (
        <Failure
          error={{
            problem: "The run failed.",
            hint: plainWords(error?.message) || "The place where it was started shows the cause.",
          }}
        />
      )}
      {state === "cancelled" && (
        <Notice tone="neutral">
          This run was cancelled {run.calls > 0 ? `after ${counted(run.calls, "call")}` : "before its first call"}, and
          has no result.
        </Notice>
      )}
      {result && <Verdict run={run} result={result} />}
      {run.erased && (
        <Notice>
          Feedback that this run drew on was erased, and with it the rows and details that could quote it.
        </Notice>
      )}
      {warnings.length > 0 && (
        <Notice tone="warn">
          {warnings.map((warning) => (
            <p key={warning} class="text" dir="auto">
              {plainWords(warning) || warning}
            </p>
          ))}
        </Notice>
      )}
      <Scores run={run} />
      {diff && (
        <Card title="What changed" note="From the baseline to the candidate.">
          <Patch diff={diff} />
        </Card>
      )}
      {candidates.length > 0 && <Candidates candidates={candidates} />}
      {result && <Rows run={run} result={result} source={rows} />}
      {confusion && <Confusion {...confusion} ofCandidate={run.kind !== "evaluate"} />}
      {!isLive(run) && run.startedAt !== undefined && <Usage run={run} />}
    </>
  );
}

const origins = { direct: "Command line or code", queue: "Dashboard or API", "self-improvement": "Self-improvement" };

function Usage({ run }: { run: StoredRun }) {
  const { calls, budget, startedAt, endedAt } = run;
  return (
    <Card title="What it took">
      <Facts
        facts={[
          { label: "Model calls", value: `${whole(calls)}${budget?.calls ? ` of ${whole(budget.calls)}` : ""}` },
          { label: "Tokens", value: whole(run.tokens) },
          { label: "Cost", value: dollars(run.cost) },
          { label: "Time", value: duration(startedAt && endedAt && endedAt - startedAt) },
          { label: "Started by", value: origins[run.origin] },
        ]}
      />
    </Card>
  );
}
