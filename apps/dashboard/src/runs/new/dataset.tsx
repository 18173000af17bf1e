import { counted, sourceRowColumn } from "@x/core";
import { useState } from "preact/hooks";
import { get, send } from "../../lib/api.js";
import { textOf } from "../../lib/format.js";
import { useAction } from "../../lib/use-action.js";
import { Icon } from "../../ui/icon.js";
import { Failure, type Fault, Notice } from "../../ui/states.js";
import { Table } from "../../ui/table.js";
import { Name, Text } from "../../ui/text.js";

export interface Dataset {
  readonly name: string;
  readonly columns: readonly string[];
  readonly records: readonly Record<string, unknown>[];
  /** Where each record stands in a file of text, or in a workbook. */
  readonly lines?: readonly number[];
  readonly rows?: readonly number[];
  readonly warnings: readonly string[];
}

/** What a server can be set to take at most. A larger file is not even read. */
const mostBytes = 2 ** 28;
const shown = { rows: 3, columns: 5 };

/** By these the reader tells a table from a cover sheet or a title line. */
async function variablesOf(prompt?: string): Promise<string[]> {
  if (prompt === undefined) return [];
  const { head } = await get(["prompts", prompt]);
  return (await get(["prompts", prompt, "versions", head.number, "variables"])).items.map(({ name }) => name);
}

async function parse(file: File, prompt?: string): Promise<Dataset> {
  const tooLarge = {
    problem: "This file is too large to upload.",
    hint: "Use a sample of its rows.",
  };
  if (file.size > mostBytes) throw tooLarge;
  const content = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  const body = { name: file.name, content, columns: [...(await variablesOf(prompt)), "expected"] };
  const table = await send("POST", ["datasets", "parse"], body).catch((error) => {
    throw error.code === "LIMIT_EXCEEDED" && !error.hint
      ? { ...tooLarge, hint: `${error.problem} ${tooLarge.hint}` }
      : error;
  });
  return { ...table, name: file.name };
}

interface PickerProps {
  readonly dataset?: Dataset;
  readonly onChange: (dataset?: Dataset) => void;
  /** The name of the prompt that the rows are for. */
  readonly prompt?: string;
  readonly withoutAnswers?: boolean;
}

export function DatasetPicker({ dataset, onChange, prompt, withoutAnswers }: PickerProps) {
  const [over, setOver] = useState(false);
  const reading = useAction(async (input: HTMLInputElement) => {
    const [file] = input.files ?? [];
    if (!file) return;
    onChange(undefined);
    // Emptied, so that the same file can be chosen again once it is mended.
    onChange(await parse(file, prompt).finally(() => Object.assign(input, { value: "" })));
    // The form may have complained of no file while this one was read.
    dispatchEvent(new Event("input"));
  });
  return (
    <>
      <label class={over ? "drop over" : "drop"}>
        <input
          type="file"
          aria-label="Data file"
          accept=".csv,.tsv,.json,.jsonl,.ndjson,.xlsx,.yaml,.yml"
          onChange={(event) => reading.run(event.currentTarget)}
          onDragEnter={() => setOver(true)}
          onDragLeave={() => setOver(false)}
          onDrop={() => setOver(false)}
        />
        <Icon name={dataset ? "check" : "upload"} />
        <strong role="status">
          {reading.busy ? "Reading…" : dataset ? <Name>{dataset.name}</Name> : "Choose a file, or drop it here"}
        </strong>
        <span class="muted small">
          {dataset
            ? `${counted(dataset.records.length, "row")} and ${counted(dataset.columns.length, "column")}. Choose another to replace it.`
            : `CSV, Excel, JSON or YAML, with a column for each of the prompt’s variables${withoutAnswers ? "" : " and one for the right answer"}.`}
        </span>
      </label>
      <Failure error={reading.error} />
      {dataset?.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          <Name>{warning}</Name>
        </Notice>
      ))}
      {dataset && (
        <Table
          label="The first rows"
          rows={[...dataset.records.slice(0, shown.rows).entries()]}
          keyOf={([at]) => at}
          columns={dataset.columns.slice(0, shown.columns).map((label) => ({
            label,
            cell: ([, record]) => <Text text={textOf(record[label])} most={120} />,
          }))}
        />
      )}
    </>
  );
}

/** The records, each with its place in the file. Errors, warnings and the table of rows then name that. */
export const placed = ({ records, lines, rows }: Dataset) =>
  records.map((record, at) => ({ ...record, [sourceRowColumn]: (rows ?? lines)?.[at] }));

export function inFile(error: Fault, dataset?: Dataset): Fault {
  const { code, problem, message, hint, place } = error;
  return place?.row && dataset?.lines
    ? { code, problem, message, hint, place: { line: place.row, field: place.field } }
    : error;
}
