import type { RunResult } from "@x/core";
import { percent, points } from "@x/core";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { tableLines } from "../../print/table.js";
import { moreLines, type PageFlags, stateOf, timeOf } from "./print.js";

const brief = ({ score, verdict, lift = 0 }: RunResult) =>
  score === undefined ? `${verdict}, ${points(lift)}` : percent(score);

export async function run(name: string | undefined, flags: PageFlags): Promise<Outcome> {
  const { limit, cursor } = flags;
  const { items, next } = await withWhetstone(flags, ({ runs }) => runs.list({ name, limit, cursor }));
  const rows = items.map((run) =>
    [run.id, timeOf(run.createdAt), run.kind, run.name ?? "", stateOf(run), run.result ? brief(run.result) : ""].map(
      (text) => ({ text }),
    ),
  );
  const lines = [
    ...tableLines({ header: ["run", "UTC", "kind", "prompt", "state", "result"], rows }),
    ...moreLines(next),
  ];
  return {
    json: { runs: items, next },
    text: lines.join("\n") || "There is no run yet. Each eval, compare and improve leaves one.",
  };
}
