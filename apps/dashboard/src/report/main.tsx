import "../styles/index.css";
import "../runs/runs.css";
import type { RunRows, StoredRun } from "@x/client";
import { render } from "preact";
import { type RowSource, remembering } from "../runs/rows/source.js";
import { RunLead, RunView } from "../runs/run-view.js";
import { RunBadge, titleOf } from "../runs/words.js";
import { Frame } from "../shell/frame.js";
import { Page } from "../ui/layout.js";

const blocks = (kind: string) => document.querySelectorAll(`script[data-kind="${kind}"]`);
const run: StoredRun = JSON.parse(blocks("run")[0]?.textContent ?? "");
const pages = blocks("rows");

/** A block is parsed only once it is needed, so that a long report opens as fast as a short one. */
const rows: RowSource = remembering(async (outcome, cursor) => {
  const at = Number(cursor ?? 0);
  const { items, missing }: RunRows = JSON.parse(pages[at]?.textContent ?? "");
  return {
    items: outcome ? items.filter((row) => row.outcome === outcome) : items,
    next: at + 1 < pages.length ? String(at + 1) : undefined,
    missing,
  };
});

const page = (
  <Frame>
    <Page title={titleOf(run)} badge={<RunBadge run={run} />} lead={<RunLead run={run} />}>
      <RunView run={run} rows={rows} />
    </Page>
  </Frame>
);
// In a task of its own: the one that parses the file is long enough.
setTimeout(() => render(page, document.getElementById("root") as HTMLElement));
