import type { FeedbackDataset, Variables } from "@x/client";
import { complaintColumns, counted } from "@x/core";
import { get, send } from "../lib/api.js";
import { csvLine, downloadCsv } from "../lib/csv.js";
import { textOf, whole } from "../lib/format.js";
import { newRunHref } from "../lib/links.js";
import { href } from "../lib/route.js";
import { useAction } from "../lib/use-action.js";
import { useLoad } from "../lib/use-load.js";
import { Confirm } from "../ui/confirm.js";
import { Icon } from "../ui/icon.js";
import { Card } from "../ui/layout.js";
import { Empty, Failure, Loaded, Notice } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { Text } from "../ui/text.js";
import { newest } from "./words.js";

const shown = 25;
/** It ties a row to its feedback, for erasure. The file has it, and the table does not. */
const idColumn = "whetstone_feedback";

const titles = new Map([
  ["expected", "Right answer"],
  [complaintColumns.comment, "Complaint"],
  [complaintColumns.answer, "Rejected answer"],
]);

const columnsOf = (rows: readonly Variables[]) => [...new Set(rows.flatMap(Object.keys))];
const cellOf = (row: Variables, column: string) => (Object.hasOwn(row, column) ? textOf(row[column]) : "");

const lacking = (dataset: FeedbackDataset | null) =>
  dataset?.incomplete &&
  `Left out, for want of an answer or of a variable that the served version needs: ${whole(dataset.incomplete)}.`;

async function exportRows(name: string): Promise<void> {
  const { rows } = await send("GET", ["feedback", "dataset"], undefined, { name });
  const columns = columnsOf(rows);
  const lines = [columns, ...rows.map((row) => columns.map((column) => cellOf(row, column)))].map(csvLine);
  downloadCsv(`${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60)}-feedback.csv`, lines);
}

export function Dataset({ name }: { name?: string }) {
  const state = useLoad(
    async (signal) => (name ? get(["feedback", "dataset"], { name, limit: shown, window: newest }, signal) : null),
    [name],
  );
  const saving = useAction(exportRows);
  const review = (
    <a class="button primary" href={href(["feedback", "review"], { name })}>
      Review answers
    </a>
  );
  function removal(row: Variables) {
    const target = { feedbackId: cellOf(row, idColumn) };
    const remove = () => send("POST", ["reviews"], { target, verdict: "remove" }).then(state.reload);
    return (
      <Confirm label="Remove" tone="danger" title="Remove this row?" onConfirm={remove}>
        <p>No later run or export will have it. The feedback itself is kept.</p>
      </Confirm>
    );
  }
  function view(dataset: FeedbackDataset | null) {
    if (!name || !dataset || !(dataset.total || dataset.isPartial)) {
      return (
        <Card>
          <Empty icon="feedback" title="No rows yet" action={review}>
            Each answer that is corrected or approved becomes a row, from which the prompt can be improved.{" "}
            {lacking(dataset)}
          </Empty>
        </Card>
      );
    }
    const { rows, total, usable, warnings, isPartial } = dataset;
    const actions = (
      <>
        <button type="button" class="button" aria-busy={saving.busy} onClick={() => saving.run(name)}>
          <Icon name="download" /> Export CSV
        </button>
        <a class="button primary" href={newRunHref({ kind: "improve", name, data: "feedback" })}>
          Improve from these
        </a>
      </>
    );
    const note = `Answers that were corrected, approved or complained of.${total > shown ? ` Here are the newest ${shown}.` : ""}`;
    return (
      <Card title={`${isPartial ? "At least " : ""}${counted(total, "row")}`} note={note} actions={actions}>
        <Failure error={saving.error} />
        {dataset.incomplete && <Notice>{lacking(dataset)}</Notice>}
        {usable < total && !isPartial && (
          <Notice>
            An improvement would use {whole(usable)} of them: it takes recent rows, and only so many from one user.{" "}
            {warnings.join(" ")}
          </Notice>
        )}
        <Table
          label="Rows from feedback"
          rows={rows}
          keyOf={(row) => cellOf(row, idColumn)}
          columns={[
            ...columnsOf(rows)
              .filter((column) => column !== idColumn)
              .map((column) => ({
                label: titles.get(column) ?? column,
                cell: (row: Variables) => <Text text={cellOf(row, column)} most={200} />,
              })),
            { label: "Action", kind: "number", cell: removal },
          ]}
        />
      </Card>
    );
  }
  return <Loaded state={state}>{view}</Loaded>;
}
