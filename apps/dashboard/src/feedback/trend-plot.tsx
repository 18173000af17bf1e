import type { TrendStep } from "@x/client";
import { Dots, Legend, Line } from "../chart/marks.js";
import { Plot } from "../chart/plot.js";
import { whole } from "../lib/format.js";

export const failuresIn = ({ byType }: TrendStep) =>
  Object.values(byType).reduce((sum, count) => sum + count, 0) - byType.USER_POSITIVE;

export function TrendPlot({ steps, hourly }: { steps: readonly TrendStep[]; hourly: boolean }) {
  const parts = hourly
    ? ({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const)
    : ({ month: "short", day: "numeric" } as const);
  // A day is named by its noon, since a change of the clocks moves the steps by an hour.
  const titleOf = (at: number) =>
    new Date((steps[at]?.at ?? 0) + (hourly ? 0 : 43_200_000)).toLocaleString("en", parts);
  const good = steps.map(({ byType }, x) => ({ x, y: byType.USER_POSITIVE }));
  const bad = steps.map((step, x) => ({ x, y: failuresIn(step) }));
  const text = (x: number) => `${titleOf(x)}\nPositive: ${whole(good[x]?.y ?? 0)}\nFailures: ${whole(bad[x]?.y ?? 0)}`;
  const all = [...good, ...bad];
  const unit = hourly ? "hour" : "day";
  return (
    <>
      <Plot
        label={`Positive feedback and failures in each ${unit}. The latest is ${text(steps.length - 1)}.`}
        x={{ range: [0, steps.length - 1], ticks: [...steps.keys()], format: titleOf }}
        y={{ range: [0, Math.max(4, ...all.map(({ y }) => y))], format: whole, step: 1, title: `Per ${unit}` }}
        tips={all.map((point) => ({ ...point, text: text(point.x) }))}
      >
        {(scales) => (
          <>
            <Line scales={scales} points={good} tone="info" />
            <Line scales={scales} points={bad} tone="bad" />
            <Dots scales={scales} points={good.slice(-1)} tone="info" hollow />
            <Dots scales={scales} points={bad.slice(-1)} tone="bad" hollow />
          </>
        )}
      </Plot>
      <Legend
        keys={[
          { label: "Positive", mark: "line", tone: "info" },
          { label: "Failures", mark: "line", tone: "bad" },
          { label: hourly ? "This hour so far" : "Today so far", mark: "hollow", tone: "neutral" },
        ]}
      />
    </>
  );
}
