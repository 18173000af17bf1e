export type Range = readonly [number, number];

export const scaleOf =
  ([from, to]: Range, [start, end]: Range) =>
  (value: number) =>
    start + ((value - from) / (to - from || 1)) * (end - start);

export const rangeOf = (values: readonly number[]): Range => [Math.min(...values), Math.max(...values)];

/** About `count` round values, the first and last of which enclose `range`. None is closer than `least` to the next. */
export function ticksAround([low, high]: Range, count: number, least: number): number[] {
  const rough = Math.max((high - low) / count, least);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough * 0.999) ?? 10);
  const first = Math.floor(low / step + 1e-9);
  const last = Math.max(Math.ceil(high / step - 1e-9), first + 1);
  return Array.from({ length: last - first + 1 }, (_, at) => Number(((first + at) * step).toPrecision(12)));
}
