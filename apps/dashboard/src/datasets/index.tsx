import { get } from "../lib/api.js";
import { whole } from "../lib/format.js";
import { datasetHref } from "../lib/links.js";
import { go } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { AdminOnly } from "../shell/caller.js";
import { Card, Page } from "../ui/layout.js";
import { Empty, Loaded } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { Name, Time } from "../ui/text.js";
import { AddRows } from "./add-rows.js";
import { DatasetPage } from "./dataset-page.js";

export function Datasets({ path: [name] }: { path: readonly string[] }) {
  return (
    <AdminOnly to="see datasets">{name === undefined ? <List /> : <DatasetPage key={name} name={name} />}</AdminOnly>
  );
}

function List() {
  const state = useLoad((signal) => get(["datasets"], undefined, signal), []);
  const create = <AddRows onAdded={(name) => go(datasetHref(name))} />;
  const nothing = (
    <Empty icon="prompt" title="No datasets yet">
      A dataset keeps your examples in one place, with every change to them, so that runs can be compared.
    </Empty>
  );
  return (
    <Page title="Datasets" lead="Inputs with their right answers." actions={create}>
      <Loaded state={state}>
        {({ items }) => (
          <Card>
            {items.length === 0 ? (
              nothing
            ) : (
              <Table
                label="Datasets"
                rows={items}
                keyOf={({ name }) => name}
                columns={[
                  {
                    label: "Name",
                    kind: "wide",
                    cell: ({ name }) => (
                      <a class="row-link" href={datasetHref(name)}>
                        <Name>{name}</Name>
                      </a>
                    ),
                  },
                  { label: "Last change", cell: ({ versions }) => <Name>{versions.at(-1)?.change}</Name> },
                  { label: "Version", kind: "number", cell: ({ version }) => whole(version) },
                  { label: "When", kind: "number", cell: ({ versions }) => <Time at={versions.at(-1)?.at ?? 0} /> },
                ]}
              />
            )}
          </Card>
        )}
      </Loaded>
    </Page>
  );
}
