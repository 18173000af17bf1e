import type { Axis } from "./plot.js";
import type { Range } from "./scale.js";

const [second, minute, hour, day] = [1000, 60_000, 3_600_000, 86_400_000];
const steps = [
  second,
  5 * second,
  15 * second,
  minute,
  5 * minute,
  15 * minute,
  hour,
  3 * hour,
  6 * hour,
  day,
  7 * day,
];

/** An axis of times, with ticks on round local hours or days. */
export function timeAxis([from, to]: Range): Axis {
  const step = steps.find((each) => (to - from) / each <= 12) ?? Math.ceil((to - from) / (12 * day)) * day;
  const offsetAt = (at: number) => new Date(at).getTimezoneOffset() * minute;
  const ticks: number[] = [];
  for (let local = Math.ceil((from - offsetAt(from)) / step) * step; local + offsetAt(local) <= to; local += step) {
    ticks.push(local + offsetAt(local));
  }
  const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
  const parts: Intl.DateTimeFormatOptions =
    step >= day
      ? { month: "short", day: "numeric" }
      : { ...clock, second: step < minute ? "2-digit" : undefined, weekday: to - from > day ? "short" : undefined };
  return {
    range: [from, to],
    ticks: ticks.length > 0 ? ticks : [from],
    format: new Intl.DateTimeFormat("en", parts).format,
  };
}
