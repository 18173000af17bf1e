import type { FeedbackType, TrendStep } from "@x/client";
import { useMemo } from "preact/hooks";
import { Meter } from "../chart/marks.js";
import { get } from "../lib/api.js";
import { percent, whole } from "../lib/format.js";
import { chosen, href, hrefWith, useRoute } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { Card, Facts, Tabs } from "../ui/layout.js";
import { Loaded } from "../ui/states.js";
import { Patterns } from "./patterns.js";
import { failuresIn, TrendPlot } from "./trend-plot.js";
import { kindIds, kinds, NoFeedback } from "./words.js";

const hour = 3_600_000;
const periods = {
  day: { label: "24 hours", stepMs: hour, steps: 24 },
  week: { label: "7 days", stepMs: 24 * hour, steps: 7 },
  month: { label: "30 days", stepMs: 24 * hour, steps: 30 },
  quarter: { label: "90 days", stepMs: 24 * hour, steps: 90 },
};
const periodIds = Object.keys(periods) as (keyof typeof periods)[];

export function Overview({ name }: { name?: string }) {
  const period = chosen(useRoute().query.get("period"), periodIds) ?? "month";
  const { label, stepMs, steps } = periods[period];
  // The last step ends with this hour or day, where the user is.
  const since = useMemo(
    () => (stepMs === hour ? new Date().setMinutes(60, 0, 0) : new Date().setHours(24, 0, 0, 0)) - steps * stepMs,
    [stepMs, steps],
  );
  const trend = useLoad(
    async (signal) => {
      const { items } = await get(["feedback", "trend"], { name, since, stepMs, steps }, signal);
      return { items, hourly: stepMs === hour };
    },
    [name, period],
    { keep: true },
  );
  const sum = (count: (step: TrendStep) => number) =>
    trend.data?.items.reduce((all, each) => all + count(each), 0) ?? 0;
  const [good, bad, reviews] = [sum((step) => step.byType.USER_POSITIVE), sum(failuresIn), sum((step) => step.reviews)];
  const tabs = periodIds.map((id) => ({
    label: periods[id].label,
    href: hrefWith({ period: id }),
    current: id === period,
  }));
  const facts = [
    { label: "Feedback", value: whole(good + bad) },
    { label: "Positive", value: percent(good + bad > 0 ? good / (good + bad) : undefined) },
    { label: "Failures", value: whole(bad), note: <a href={href(["feedback", "review"], { name })}>Review them</a> },
    { label: "Reviews", value: whole(reviews), note: "Not in the other figures" },
  ];
  const counts = kindIds
    .filter((type) => type !== "USER_POSITIVE")
    .map((type) => [type, sum(({ byType }) => byType[type])] as const);
  return (
    <>
      <Card title="Over time" actions={<Tabs label="Period" tabs={tabs} />}>
        <Loaded state={trend}>
          {({ items, hourly }) =>
            good + bad + reviews === 0 ? (
              <NoFeedback title={`No feedback in the last ${label}`} />
            ) : (
              <>
                <TrendPlot steps={items} hourly={hourly} />
                <Facts large facts={facts} />
              </>
            )
          }
        </Loaded>
      </Card>
      {bad > 0 && (
        <div class="failures">
          <Patterns name={name} since={since} />
          <Kinds name={name} counts={counts} total={bad} />
        </div>
      )}
    </>
  );
}

interface KindsProps {
  readonly name?: string;
  readonly counts: readonly (readonly [FeedbackType, number])[];
  readonly total: number;
}

function Kinds({ name, counts, total }: KindsProps) {
  const found = counts.filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1]);
  return (
    <Card title="Kinds of failure">
      {found.map(([type, count]) => (
        <div key={type} class="kind">
          <a href={href(["feedback", "all"], { name, type })}>{kinds[type]}</a>
          <span>{whole(count)}</span>
          <Meter share={count / total} tone="bad" />
        </div>
      ))}
    </Card>
  );
}
