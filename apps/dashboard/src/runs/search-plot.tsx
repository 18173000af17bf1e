import type { RunCandidate } from "@x/client";
import { counted, plainPercent } from "@x/core";
import { Dots, Legend, Line } from "../chart/marks.js";
import { Plot, type Point } from "../chart/plot.js";
import { rangeOf } from "../chart/scale.js";
import { percent, whole } from "../lib/format.js";

/** Score against calls spent. A score on fewer rows is luckier, so it does not count as the best so far. */
export function SearchPlot({ candidates }: { candidates: readonly RunCandidate[] }) {
  const scored = candidates.flatMap((each) =>
    each.score === undefined ? [] : { ...each, x: each.calls, y: each.score },
  );
  if (scored.length < 2) return null;
  const mostRows = Math.max(...scored.map(({ rows }) => rows));
  const full = scored.filter(({ rows }) => rows === mostRows).sort((a, b) => a.x - b.x);
  const partial = scored.filter(({ rows }) => rows < mostRows);
  const chosen = scored.filter((each) => each.chosen);
  const spent = Math.max(...candidates.map(({ calls }) => calls));
  const baseline = candidates[0]?.score;
  const best: Point[] = baseline === undefined ? [] : [{ x: 0, y: baseline }];
  for (const { x, y } of [...full, { x: spent, y: 0 }]) {
    const before = best.at(-1)?.y ?? y;
    best.push({ x, y: before }, { x, y: Math.max(before, y) });
  }
  const tips = scored.map(({ x, y, origin, rows }) => ({
    x,
    y,
    text: `${origin}\n${percent(y)} on ${counted(rows, "row")}, after ${counted(x, "call")}`,
  }));
  const [low, high] = rangeOf(scored.map(({ y }) => y));
  return (
    <>
      <Plot
        label={`Score against calls spent. The best went to ${percent(best.at(-1)?.y)} in ${counted(spent, "call")}.`}
        x={{ range: [0, spent], format: whole, step: 1, title: "Calls spent" }}
        y={{ range: [Math.max(0, low - 0.05), Math.min(1, high + 0.05)], format: plainPercent, title: "Score" }}
        tips={tips}
      >
        {(scales) => (
          <>
            {baseline !== undefined && (
              <Line scales={scales} tone="neutral" dashed points={[0, spent].map((x) => ({ x, y: baseline }))} />
            )}
            <Line scales={scales} points={best} />
            <Dots scales={scales} points={partial} tone="neutral" hollow size={3.5} />
            <Dots scales={scales} points={full} />
            <Dots scales={scales} points={chosen} tone="good" size={7} />
          </>
        )}
      </Plot>
      <Legend
        keys={[
          { label: "Best so far", mark: "line" },
          { label: "Baseline", mark: "dashed", tone: "neutral" },
          { label: `Scored on ${counted(mostRows, "row")}`, mark: "dot" },
          partial.length > 0 && { label: "Scored on fewer", mark: "hollow", tone: "neutral" },
          chosen.length > 0 && { label: "Chosen", mark: "dot", tone: "good" },
        ]}
      />
    </>
  );
}
