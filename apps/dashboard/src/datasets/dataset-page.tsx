import type { Variables } from "@x/client";
import { counted } from "@x/core";
import { useState } from "preact/hooks";
import { get, send } from "../lib/api.js";
import { textOf, whole } from "../lib/format.js";
import { datasetHref, newRunHref } from "../lib/links.js";
import { hrefWith, useRoute } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { Values } from "../runs/rows/details.js";
import { Confirm } from "../ui/confirm.js";
import { Field, SearchBox } from "../ui/form.js";
import { Card, Page, Tabs } from "../ui/layout.js";
import { Loaded, Notice } from "../ui/states.js";
import { Pager, Table } from "../ui/table.js";
import { Name, Text } from "../ui/text.js";
import { AddRows } from "./add-rows.js";

interface Row {
  readonly row: number;
  readonly values: Variables;
  readonly doubt?: string;
}

export function DatasetPage({ name }: { name: string }) {
  const { query } = useRoute();
  const [suspect, search, cursor] = [
    query.has("suspect"),
    query.get("search") || undefined,
    Number(query.get("cursor")) || undefined,
  ];
  const state = useLoad(
    async (signal) => {
      const info = (await get(["datasets"], undefined, signal)).items.find((each) => each.name === name);
      if (!info) throw { code: "NOT_FOUND", problem: "There is no dataset of this name." };
      // The rows are those of one version, which an edit is then held to.
      const ref = `${name}@${info.version}`;
      const page: { items: readonly Row[]; next?: string } = await (suspect
        ? get(["datasets", ref, "suspects"], undefined, signal)
        : get(["datasets", ref, "rows"], { search, cursor, limit: 25 }, signal));
      return { ...info, ...page };
    },
    [name, suspect, search, cursor],
    { keep: true },
  );
  const [news, setNews] = useState<string>();
  function changed(text?: string): void {
    if (text) setNews(text);
    state.reload();
  }
  const tabs = [
    { label: "All rows", href: hrefWith({ suspect: undefined }), current: !suspect },
    { label: "Suspect rows", href: hrefWith({ suspect: 1, cursor: undefined, search: undefined }), current: suspect },
  ];
  const actions = state.data && (
    <>
      <AddRows name={name} onAdded={(_, added) => changed(`Added ${counted(added, "new row")}.`)} />
      <a class="button primary" href={newRunHref({ kind: "evaluate", data: `dataset:${name}` })}>
        Use in a run
      </a>
    </>
  );
  const lead =
    state.data && `Version ${state.data.version}. Every change makes a new version, and earlier ones are kept.`;
  return (
    <Page title={name} back={{ href: datasetHref(), label: "Datasets" }} {...{ lead, actions }}>
      {news && <Notice tone="good">{news}</Notice>}
      <Loaded state={state}>
        {({ items, next, inputs, version }) => (
          <Card>
            <div class="row apart">
              <Tabs label="Rows to show" tabs={tabs} />
              {!suspect && <SearchBox label="Search the rows" resets={{ cursor: undefined }} />}
            </div>
            {items.length > 0 && <Rows {...{ name, items, inputs, version, changed }} />}
            <Pager
              label="Pages of rows"
              steps={[
                { label: "First", href: cursor !== undefined && hrefWith({ cursor: undefined }) },
                { label: "Next", href: next && hrefWith({ cursor: next }) },
              ]}
            >
              {items.length === 0 && (suspect ? "No answer looks wrong." : "No rows here.")}
            </Pager>
          </Card>
        )}
      </Loaded>
    </Page>
  );
}

interface RowsProps {
  readonly name: string;
  readonly items: readonly Row[];
  readonly inputs: readonly string[];
  readonly version: number;
  readonly changed: (news?: string) => void;
}

function Rows({ name, items, inputs, version: seen, changed }: RowsProps) {
  function actionsOf({ row, values }: Row) {
    const path = ["datasets", name, "rows", row] as const;
    // A list or an object would come back as text.
    const editable = [...inputs, "expected"].filter((column) => typeof (values[column] ?? "") === "string");
    async function save(fields: Readonly<Record<string, string | undefined>>): Promise<void> {
      const unix = (text: unknown) => textOf(text ?? "").replace(/\r\n?/g, "\n");
      const edits = editable.map((column, at) => [column, unix(fields[at])] as const);
      await send("PATCH", path, {
        cells: Object.fromEntries(edits.filter(([column, text]) => text !== unix(values[column]))),
        seen,
      });
      changed(`Row ${row} is saved.`);
    }
    const remove = () => send("DELETE", path, undefined, { seen }).then(() => changed(`Row ${row} is removed.`));
    return (
      <div class="row end">
        <Confirm label="Edit" confirm="Save" title={`Row ${row}`} onConfirm={save} onClose={() => changed()}>
          {editable.map((column, at) => (
            <Field key={column} label={column === "expected" ? "Right answer" : column}>
              {(field) => (
                <textarea
                  {...field}
                  name={String(at)}
                  class="grows"
                  dir="auto"
                  defaultValue={textOf(values[column] ?? "")}
                />
              )}
            </Field>
          ))}
        </Confirm>
        <Confirm label="Remove" tone="danger" title={`Remove row ${row}?`} onConfirm={remove} onClose={() => changed()}>
          <p>Earlier versions keep it, and adding the same file again does not bring it back.</p>
        </Confirm>
      </div>
    );
  }
  return (
    <Table
      label="Rows"
      rows={items}
      keyOf={({ row }) => row}
      columns={[
        { label: "Row", kind: "tight", cell: ({ row }) => <span class="muted">{whole(row)}</span> },
        {
          label: "Input",
          kind: "wide",
          cell: ({ values }) => <Values values={Object.fromEntries(inputs.map((each) => [each, values[each]]))} />,
        },
        { label: "Right answer", cell: ({ values }) => <Text text={textOf(values.expected ?? "")} most={200} /> },
        items.some(({ doubt }) => doubt) && { label: "Why it is suspect", cell: ({ doubt }) => <Name>{doubt}</Name> },
        { label: "Action", kind: "number", cell: actionsOf },
      ]}
    />
  );
}
