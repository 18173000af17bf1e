import type { Rollout } from "@x/client";
import { counted, plainPercent } from "@x/core";
import { Band, Dots, Legend, Line } from "../chart/marks.js";
import { type Axis, Plot } from "../chart/plot.js";
import { rangeOf } from "../chart/scale.js";
import { timeAxis } from "../chart/time-axis.js";
import { dateTime, points, whole } from "../lib/format.js";
import { hrefWith, useRoute } from "../lib/route.js";
import { Tabs } from "../ui/layout.js";
import { liftTone } from "./words.js";

/** The lift within its interval, which narrows as users come. */
export function HistoryPlot({ rollout }: { rollout: Rollout }) {
  const byUsers = useRoute().query.get("by") === "users";
  // The lift of the first few users is noise, in too little room to read.
  const history = rollout.history.flatMap((each) =>
    each.lift === null || each.users < rollout.users / 40
      ? []
      : { ...each, x: byUsers ? each.users : each.at, y: each.lift },
  );
  const last = history.at(-1);
  if (!last || history.length < 2) return null;

  // The first intervals span nearly everything, and would squeeze the last ones flat.
  const late = history.filter(({ users }) => users >= last.users / 8);
  const [low, high] = rangeOf([-0.02, 0.02, ...late.flatMap(({ y, interval }) => [y, ...(interval ?? [])])]);
  const band = history.flatMap(({ x, interval }) => (interval ? { x, low: interval[0], high: interval[1] } : []));
  const range = rangeOf(history.map(({ x }) => x));
  const x: Axis = byUsers ? { range: [0, last.x], format: whole, step: 1 } : timeAxis(range);
  const tips = history.map(({ interval, ...each }) => ({
    ...each,
    text: `${points(each.y)} points${interval ? ` (${points(interval[0])} to ${points(interval[1])})` : ""}\n${counted(each.users, "user")}, ${dateTime(each.at)}`,
  }));
  const tone = liftTone(rollout);
  const tabs = [
    { label: "By time", href: hrefWith({ by: undefined }), current: !byUsers },
    { label: "By users", href: hrefWith({ by: "users" }), current: byUsers },
  ];
  return (
    <>
      <Plot
        label={`The lift and its interval over time. The latest is ${tips.at(-1)?.text}.`}
        x={x}
        y={{ range: [low, high], format: (lift) => points(lift, 0), title: "Lift, points" }}
        height={300}
        clipped
        tips={tips}
      >
        {(scales) => (
          <>
            <Band scales={scales} points={band} tone={tone} />
            <Line scales={scales} tone="neutral" dashed points={x.range.map((at) => ({ x: at, y: 0 }))} />
            <Line scales={scales} points={history} tone={tone} />
            <Dots scales={scales} points={[last]} tone={tone} />
          </>
        )}
      </Plot>
      <div class="row apart">
        <Legend
          keys={[
            { label: "Lift", mark: "line", tone },
            band.length > 0 && { label: `${plainPercent(rollout.confidence)} interval`, mark: "band", tone },
            { label: "No difference", mark: "dashed", tone: "neutral" },
          ]}
        />
        <Tabs label="The horizontal axis" tabs={tabs} />
      </div>
    </>
  );
}
