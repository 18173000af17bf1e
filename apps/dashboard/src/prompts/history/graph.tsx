import type { Slice } from "./lanes.js";

const height = 60;
const middle = height / 2;
/** A row with many labels is taller, and its lines go on to its end. */
const tail = "V1000";

export const widthOf = (slices: readonly Slice[]) =>
  1 + Math.max(0, ...slices.flatMap(({ lane, into, out, past }) => [lane, ...into, ...out, ...past]));

/** A row's part of the graph. Where there are many lanes they move closer, and leave the words their room. */
export function GraphSlice({ slice, lanes }: { slice: Slice; lanes: number }) {
  const step = Math.min(16, 96 / lanes);
  const x = (lane: number) => 8 + lane * step;
  const curve = (from: number, top: number, to: number, bottom: number) => {
    const half = (top + bottom) / 2;
    return (
      <path
        class={from + to === 0 ? "trunk" : ""}
        d={`M${x(from)} ${top}C${x(from)} ${half} ${x(to)} ${half} ${x(to)} ${bottom}${bottom === height ? tail : ""}`}
      />
    );
  };
  const { lane, into, out, past, candidate } = slice;
  return (
    <svg class="graph" width={x(lanes - 1) + 8} height={height} aria-hidden="true">
      {into.map((each) => curve(each, 0, lane, middle))}
      {out.map((each) => curve(lane, middle, each, height))}
      {past.map((each) => curve(each, 0, each, height))}
      <circle class={candidate ? "candidate" : lane === 0 ? "trunk" : ""} cx={x(lane)} cy={middle} r={4.5} />
    </svg>
  );
}
