import { plainPercent } from "@x/core";
import { percent, points } from "../lib/format.js";
import type { Tone } from "../ui/text.js";
import { type Range, scaleOf, ticksAround } from "./scale.js";
import { useWidth } from "./use-width.js";

interface IntervalProps {
  /** A lift is drawn around zero, and a score from 0% to 100%. */
  readonly kind: "lift" | "score";
  readonly value: number;
  readonly interval: Range;
  readonly confidence: number;
  readonly tone: Tone;
}

/** An estimate within its interval. */
export function IntervalPlot({ kind, value, interval: [low, high], confidence, tone }: IntervalProps) {
  const [ref, width] = useWidth();
  const isLift = kind === "lift";
  const show = isLift ? points : percent;
  const reach = Math.max(Math.abs(low), Math.abs(high), 0.02);
  const around: Range = isLift ? [Math.min(low, -reach / 5), Math.max(high, reach / 5)] : [0, 1];
  const ticks = ticksAround(around, width > 600 ? 9 : 5, 0.01);
  const x = scaleOf([ticks[0] ?? 0, ticks.at(-1) ?? 1], [22, width - 22]);
  const within = (at: number, margin: number) => Math.min(width - margin, Math.max(margin, at));
  const middle = within((x(low) + x(high)) / 2, 96);
  const range = `${plainPercent(confidence)} interval ${show(low)} to ${show(high)}`;
  const estimate = `${show(value)}${isLift ? " points" : ""}`;
  return (
    <div class="plot" ref={ref}>
      <svg
        role="img"
        aria-label={`${isLift ? "Lift" : "Score"} ${estimate}, ${range}`}
        width="100%"
        height={isLift ? 140 : 124}
      >
        {width > 0 && (
          <>
            <line class="axis" x1={22} x2={width - 22} y1={100} y2={100} />
            {ticks.map((tick) => (
              <g key={tick} transform={`translate(${x(tick)} 100)`}>
                <line class="axis" y2={5} />
                <text y={19} text-anchor="middle">
                  {isLift ? points(tick, 0) : plainPercent(tick)}
                </text>
              </g>
            ))}
            {isLift && (
              <>
                {/* It makes way for the words under the interval. */}
                <path class="zero" d={`M${x(0)} 37V68${Math.abs(x(0) - middle) < 100 ? "m0 20" : ""}V100`} />
                <text x={within(x(0), 64) - 8} y={136} text-anchor="end">
                  ← Worse
                </text>
                <text x={within(x(0), 64) + 8} y={136}>
                  Better →
                </text>
              </>
            )}
            <g class={tone}>
              <line class="whisker" x1={x(low)} x2={x(high)} y1={52} y2={52} />
              <path class="mark-line" d={`M${x(low)} 43v18M${x(high)} 43v18`} />
              <circle class="estimate" cx={x(value)} cy={52} r={8} />
              <text class="figure" x={within(x(value), 52)} y={30} text-anchor="middle">
                {estimate}
              </text>
            </g>
            <text class="haloed" x={middle} y={82} text-anchor="middle">
              {range}
            </text>
          </>
        )}
      </svg>
    </div>
  );
}

/** A lift's interval in a table's cell. The middle is zero, and each side `reach`. Give the figures beside it. */
export function MiniInterval(props: Pick<IntervalProps, "value" | "interval" | "tone"> & { reach: number }) {
  const { value, interval, tone, reach } = props;
  const x = scaleOf([-reach, reach], [4, 100]);
  return (
    <svg class={`mini ${tone}`} width={104} height={18} aria-hidden="true">
      <path class="axis" d={`M4 9H100M${x(0)} 2v14`} />
      <line class="whisker" x1={x(interval[0])} x2={x(interval[1])} y1={9} y2={9} />
      <circle class="estimate" cx={x(value)} cy={9} r={3.5} />
    </svg>
  );
}
