import type { RunResult, RunRowOutcome, StoredRun } from "@x/client";
import { useEffect, useRef } from "preact/hooks";
import { whole } from "../../lib/format.js";
import { chosen, hrefWith, useRoute } from "../../lib/route.js";
import { useAction } from "../../lib/use-action.js";
import { useLoad } from "../../lib/use-load.js";
import { SearchBox } from "../../ui/form.js";
import { Icon } from "../../ui/icon.js";
import { Card, Tabs } from "../../ui/layout.js";
import { Failure, Loaded, Notice } from "../../ui/states.js";
import { Pager } from "../../ui/table.js";
import { exportRows } from "./export.js";
import { matching, type RowSource, sliceOf } from "./source.js";
import { outcomes, RowTable } from "./table.js";

const pageRows = 20;

const gaps = {
  pruned:
    "This run’s rows were deleted to make room for those of later runs. The setting runs.keepRows says how many runs keep theirs.",
  erased: "Some rows are missing, because feedback that they could quote was erased.",
};

export function Rows({ run, result, source }: { run: StoredRun; result: RunResult; source: RowSource }) {
  const { query } = useRoute();
  const paired = run.kind !== "evaluate";
  const choices: RunRowOutcome[] = paired ? ["fixed", "broken", "same", "errored"] : ["passed", "failed", "errored"];
  const filter = { outcome: chosen(query.get("rows"), choices), search: query.get("search") ?? "" };
  const page = Math.max(1, Number.parseInt(query.get("page") ?? "", 10) || 1);
  const state = useLoad(
    (signal) => sliceOf(matching(source, filter, signal), (page - 1) * pageRows, pageRows),
    [source, filter.outcome, filter.search, page],
    { keep: true },
  );
  const saving = useAction(() => exportRows(run, source, filter));
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if ((top.current?.getBoundingClientRect().top ?? 0) < 0) top.current?.parentElement?.scrollIntoView();
  }, [page]);

  const { rows: all, errors: errored, fixed = 0, broken = 0 } = result;
  const counts: Record<string, number> = { all, errored, fixed, broken, same: all - errored - fixed - broken };
  const tabs = [undefined, ...choices].map((outcome) => ({
    label: outcome ? outcomes[outcome].label : "All",
    href: hrefWith({ rows: outcome, page: undefined }),
    current: outcome === filter.outcome,
    count: counts[outcome ?? "all"]?.toLocaleString("en"),
  }));
  if (state.data?.missing === "pruned") return <Notice>{gaps.pruned}</Notice>;
  const isUnfiltered = !filter.outcome && !filter.search && page === 1 && !state.stale;
  if (state.data?.missing && state.data.rows.length === 0 && isUnfiltered) {
    return run.erased ? null : (
      <Notice>This run’s rows are gone, because feedback that they could quote was erased.</Notice>
    );
  }

  const save = (
    <button type="button" class="button" aria-busy={saving.busy} onClick={saving.run}>
      <Icon name="download" /> Export CSV
    </button>
  );
  return (
    <Card title="Rows" note="Each example, and what was answered." actions={save}>
      <div class="row apart" ref={top}>
        <Tabs label="Rows by outcome" tabs={tabs} />
        <SearchBox label="Search the rows" resets={{ page: undefined }} />
      </div>
      <Failure error={saving.error} />
      <Loaded state={state}>
        {({ rows, from, missing, total }) => {
          const known = total ?? (filter.search || missing ? undefined : counts[filter.outcome ?? "all"]);
          const steps = [
            { label: "Previous", href: page > 1 && hrefWith({ page: rows.length > 0 && page > 2 && page - 1 }) },
            { label: "Next", href: total === undefined && hrefWith({ page: page + 1 }) },
          ];
          return (
            <>
              {missing && <Notice>{gaps[missing]}</Notice>}
              {rows.length > 0 && <RowTable rows={rows} paired={paired} />}
              <Pager label="Pages of rows" steps={steps}>
                {state.stale
                  ? "Looking…"
                  : rows.length > 0
                    ? `${whole(from + 1)}–${whole(from + rows.length)}${known === undefined ? "" : ` of ${whole(known)}`}`
                    : `No rows here. Choose another filter${filter.search ? ", or clear the search" : ""}.`}
              </Pager>
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}
