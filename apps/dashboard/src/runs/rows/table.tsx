import type { RunAnswer, RunRow, RunRowOutcome } from "@x/client";
import { none, percent, whole } from "../../lib/format.js";
import { Icon } from "../../ui/icon.js";
import { Table } from "../../ui/table.js";
import { Badge, Text, type Tone } from "../../ui/text.js";
import { AnswerDetails, OtherColumns, Values } from "./details.js";
import { numberOf, ownColumns } from "./source.js";

export const outcomes: Record<RunRowOutcome, { readonly label: string; readonly tone: Tone }> = {
  fixed: { label: "Fixed", tone: "good" },
  broken: { label: "Broken", tone: "bad" },
  same: { label: "Same", tone: "neutral" },
  passed: { label: "Passed", tone: "good" },
  failed: { label: "Failed", tone: "bad" },
  errored: { label: "Errored", tone: "warn" },
};

export function RowTable({ rows, paired }: { rows: readonly RunRow[]; paired: boolean }) {
  const answers = (paired ? ["Baseline", "Candidate"] : ["Answer"]).map((label, at) => ({
    label,
    cell: (row: RunRow) => <Answer {...row.answers[at]} expected={row.expected} />,
  }));
  return (
    <Table
      label="Rows"
      fixed
      rows={rows}
      keyOf={({ number }) => number}
      columns={[
        { label: "Row", kind: "tight", cell: (row) => <span class="muted">{whole(numberOf(row))}</span> },
        {
          label: "Input",
          kind: "wide",
          cell: (row) => (
            <>
              <Values values={row.input} />
              <OtherColumns columns={ownColumns(row)} />
            </>
          ),
        },
        rows.some(({ expected }) => expected !== undefined) && {
          label: "Expected",
          cell: ({ expected }) => (expected === undefined ? none : <Text text={expected} most={200} />),
        },
        ...answers,
        {
          label: "Outcome",
          kind: "tight",
          cell: ({ outcome }) => <Badge tone={outcomes[outcome].tone}>{outcomes[outcome].label}</Badge>,
        },
      ]}
    />
  );
}

function Answer({ output, score, reason, failure, error, expected, ...more }: RunAnswer & Pick<RunRow, "expected">) {
  const tone = score === undefined ? "warn" : score === 1 ? "good" : score === 0 ? "bad" : "neutral";
  const said = { warn: "Error", good: "Right", bad: failure ? "Failed" : "Wrong", neutral: undefined }[tone];
  // A reason that only names the right answer repeats the column beside it.
  const why = error ?? (score === 1 || reason?.endsWith(`exactly "${expected}".`) ? undefined : reason);
  return (
    <div class="answer">
      <span class={`toned small ${tone}`} role="img" aria-label={said ?? `Scored ${percent(score)}`}>
        {said ? <Icon name={tone === "warn" ? "alert" : tone === "good" ? "check" : "cross"} /> : percent(score)}
      </span>
      <div>
        {output !== undefined && <Text text={output} most={200} />}
        {why && (
          <div class="muted small">
            <Text text={why} most={120} />
          </div>
        )}
        <AnswerDetails {...more} />
      </div>
    </div>
  );
}
