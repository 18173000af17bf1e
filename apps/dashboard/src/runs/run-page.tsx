import { useMemo } from "preact/hooks";
import { get } from "../lib/api.js";
import { promptHref, runsHref } from "../lib/links.js";
import { href } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { Page } from "../ui/layout.js";
import { Loaded } from "../ui/states.js";
import { RunActions } from "./actions.js";
import { type RowSource, remembering } from "./rows/source.js";
import { RunLead, RunView } from "./run-view.js";
import { isLive, RunBadge, titleOf } from "./words.js";

export function RunPage({ id }: { id: string }) {
  const state = useLoad((signal) => get(["runs", id], {}, signal), [id], {
    refresh: (run) => isLive(run) && 700,
  });
  const rows = useMemo(() => remembering(rowsOnServer(id)), [id]);
  const { data: run } = state;
  const stored = run?.prompts.findLast(({ version }) => version)?.name;
  const actions = run && (
    <>
      {stored && (
        <a class="button" href={promptHref(stored)}>
          Open the prompt
        </a>
      )}
      {run.result && (
        <a class="button" href={href(["runs", id, "beside"])}>
          Beside another run
        </a>
      )}
      {run.result && run.kind === "evaluate" && (
        <a class="button" href={href(["runs", id, "grid"])}>
          Prompts and models
        </a>
      )}
      <RunActions run={run} onChange={state.reload} />
    </>
  );
  return (
    <Page
      title={run ? titleOf(run) : "Run"}
      badge={run && <RunBadge run={run} />}
      lead={run && <RunLead run={run} />}
      back={{ href: runsHref(), label: "Runs" }}
      actions={actions}
    >
      <Loaded state={state}>{(loaded) => <RunView run={loaded} rows={rows} />}</Loaded>
    </Page>
  );
}

function rowsOnServer(id: string): RowSource {
  return (outcome, cursor) => get(["runs", id, "rows"], { outcome, cursor, limit: 500 });
}
