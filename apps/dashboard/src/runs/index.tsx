import "./runs.css";
import { runsHref } from "../lib/links.js";
import { NeedsScope, useCaller } from "../shell/caller.js";
import { Page } from "../ui/layout.js";
import { Beside } from "./beside.js";
import { Grid } from "./grid.js";
import { RunList } from "./list.js";
import { NewRun } from "./new/new-run.js";
import { RunPage } from "./run-page.js";

export function Runs({ path: [id, view] }: { path: readonly string[] }) {
  const { isAdmin } = useCaller();
  if (id === undefined) return <RunList />;
  if (!isAdmin) {
    return (
      <Page title={id === "new" ? "New run" : "Run"} back={{ href: runsHref(), label: "Runs" }}>
        <NeedsScope scope="admin" to={id === "new" ? "start a run" : "open a run"} />
      </Page>
    );
  }
  if (view === "grid") return <Grid id={id} />;
  if (view === "beside") return <Beside id={id} />;
  return id === "new" ? <NewRun /> : <RunPage key={id} id={id} />;
}
