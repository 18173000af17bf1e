import type { RunResult, RunSummary } from "@x/client";
import { counted } from "@x/core";
import { IntervalPlot } from "../chart/interval.js";
import { percent, typeset, whole } from "../lib/format.js";
import { plainWords } from "../lib/plain-words.js";
import { Card, Facts } from "../ui/layout.js";
import { Notice } from "../ui/states.js";
import { Name } from "../ui/text.js";
import { foundNothing, toneOf } from "./words.js";

const meanings = {
  better: "The whole interval lies above zero, so luck is an unlikely cause of the gain.",
  worse: "The whole interval lies below zero, so luck is an unlikely cause of the loss.",
  mixed: "Whatever it gains on the whole, one kind of row loses more than luck can explain.",
  "not-proven": "To be proven, a difference needs its whole interval on one side of zero, and few errors.",
};

export function Verdict({ run, result }: { run: RunSummary; result: RunResult }) {
  const { sentence, score, lift, interval, confidence, verdict, rows } = result;
  const [, claim = "", rest = sentence] = /^([^:.]+:)(.*)$/s.exec(sentence) ?? [];
  const compared = lift !== undefined && !foundNothing(run);
  const value = compared ? lift : score;
  const promptAt = (at: number) => {
    const { name, number } = run.prompts[at] ?? {};
    const model = result.candidateModel && (at === 0 ? run.model : result.candidateModel);
    const parts = [(name !== run.name || !number) && name, number && `Version ${number}`, model];
    return <Name>{parts.filter(Boolean).join(", ")}</Name>;
  };
  return (
    <Card>
      <div>
        <p class="sentence">
          <strong class={`toned ${toneOf(result)}`}>{claim}</strong>
          {typeset(rest)}
        </p>
        {compared && verdict && (
          <p class="lead small">
            {run.kind === "improve" && "The search never saw these rows. "}
            {meanings[verdict]}
          </p>
        )}
      </div>
      {value !== undefined && (
        <IntervalPlot kind={compared ? "lift" : "score"} {...{ value, interval, confidence }} tone={toneOf(result)} />
      )}
      <Facts
        large
        facts={[
          compared
            ? { label: "Baseline", value: percent(result.baseline), note: promptAt(0) }
            : { label: "Score", value: percent(score ?? result.baseline), note: promptAt(0) },
          compared && { label: "Candidate", value: percent(result.candidate), note: promptAt(1) },
          compared && { label: "Fixed", value: whole(result.fixed ?? 0), note: "rows that now score higher" },
          compared && { label: "Broken", value: whole(result.broken ?? 0), note: "rows that now score lower" },
          { label: "Rows", value: whole(rows), note: rowsNote(result) },
        ]}
      />
      <Failures outcomes={foundNothing(run) ? result.outcomes?.slice(0, 1) : result.outcomes} />
      <WithoutModel {...result} />
    </Card>
  );
}

function rowsNote({ errors, outcomes = [] }: RunResult): string {
  if (errors) return `${counted(errors, "error")}, not scored`;
  return outcomes.some(({ failedByPrompt }) => failedByPrompt > 0) ? "all scored, some failed" : "no errors";
}

function Failures({ outcomes = [] }: Pick<RunResult, "outcomes">) {
  const sides = outcomes.length === 1 ? ["prompt"] : ["baseline", "candidate"];
  return outcomes.map(
    ({ answered, failedByPrompt, failedByProvider, causes }, at) =>
      causes.length > 0 && (
        <Notice tone="warn" key={sides[at]}>
          <p>
            Rows of the {sides[at]}: {whole(answered)} answered, {whole(failedByPrompt)} failed by the prompt and scored
            0, {whole(failedByProvider)} failed for another cause and not scored.
          </p>
          {causes.map(({ cause, rows, problem, hint }) => (
            <p key={cause}>
              {counted(rows, "row")}: {problem} {plainWords(hint)}
            </p>
          ))}
        </Notice>
      ),
  );
}

function WithoutModel({ withoutModel, candidate = 0 }: RunResult) {
  if (!withoutModel) return null;
  const { majority, nearestNeighbour, regression } = withoutModel;
  const learnt =
    regression === undefined ? "" : ` A regression that learns from the rows scores ${percent(regression)}.`;
  const scores = `With no language model, always giving the most frequent label scores ${percent(majority)}, and copying the label of the most similar row ${percent(nearestNeighbour)}.${learnt}`;
  if (Math.max(majority, nearestNeighbour, regression ?? 0) < candidate) return <p class="lead small">{scores}</p>;
  return <Notice tone="warn">{scores} This prompt does no better: use that instead, or a stronger model.</Notice>;
}
