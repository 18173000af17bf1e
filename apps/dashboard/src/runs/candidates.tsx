import type { RunCandidate } from "@x/client";
import { useState } from "preact/hooks";
import { Meter } from "../chart/marks.js";
import { none, percent, whole } from "../lib/format.js";
import { hrefWith, useRoute } from "../lib/route.js";
import { Patch } from "../ui/diff.js";
import { Card } from "../ui/layout.js";
import { Table } from "../ui/table.js";
import { Badge, Name } from "../ui/text.js";
import { SearchPlot } from "./search-plot.js";

type Numbered = RunCandidate & { readonly at: number };

const fewest = 6;

export function Candidates({ candidates }: { candidates: readonly RunCandidate[] }) {
  const all = useRoute().query.get("candidates") === "all";
  const rank = ({ chosen, at }: Numbered) => (chosen ? 2 : at === 0 ? 1 : 0);
  const ranked = candidates
    .map((each, at) => ({ ...each, at }))
    .sort((a, b) => rank(b) - rank(a) || b.rows - a.rows || (b.score ?? -1) - (a.score ?? -1));
  const scoreOf = ({ score, chosen }: Numbered) =>
    score === undefined ? (
      <span class="muted">Not run</span>
    ) : (
      <span class="gauge">
        <span>{percent(score)}</span>
        <Meter share={score} tone={chosen ? "good" : "info"} />
      </span>
    );
  return (
    <Card
      title="The search"
      note="The candidates were chosen by these scores, so they flatter the winner and prove nothing."
    >
      <SearchPlot candidates={candidates} />
      <Table
        label="Candidates"
        rows={all ? ranked : ranked.slice(0, fewest)}
        keyOf={({ at }) => at}
        columns={[
          { label: "Candidate", cell: (each) => <Candidate {...each} /> },
          { label: "Score", kind: "tight", cell: scoreOf },
          { label: "Rows", kind: "number", cell: ({ rows }) => (rows ? whole(rows) : none) },
          { label: "After calls", kind: "number", cell: ({ calls }) => whole(calls) },
        ]}
      />
      {ranked.length > fewest && (
        <a class="small" href={hrefWith({ candidates: !all && "all" })}>
          {all ? "Show fewer" : `Show all ${ranked.length} candidates`}
        </a>
      )}
    </Card>
  );
}

function Candidate({ origin, chosen, rejected, diff, at }: Numbered) {
  const [open, setOpen] = useState(false);
  return (
    <div class="candidate">
      <div class="row">
        <Name>{at === 0 ? "Baseline" : origin}</Name>
        {chosen && <Badge tone="good">Chosen</Badge>}
        {diff && (
          <button type="button" class="link small" aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? "Hide changes" : "Show changes"}
          </button>
        )}
      </div>
      {rejected && (
        <div class="muted small">
          <Name>{rejected}</Name>
        </div>
      )}
      {open && diff && <Patch diff={diff} />}
    </div>
  );
}
