import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { type Range, scaleOf, ticksAround } from "./scale.js";
import { useWidth } from "./use-width.js";

export interface Axis {
  /** It is widened to round values. */
  readonly range: Range;
  readonly format: (value: number) => string;
  /** The smallest step between ticks: 1 for counts. Default: 0.01. */
  readonly step?: number;
  /** Ticks of its own, such as days. The range then stays as it is. */
  readonly ticks?: readonly number[];
  readonly title?: string;
}

export interface Scales {
  x(value: number): number;
  y(value: number): number;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

interface PlotProps {
  /** What the chart shows, for those who cannot see it. */
  readonly label: string;
  readonly x: Axis;
  readonly y: Axis;
  readonly height?: number;
  /** Cuts off the marks that pass the range of `y`. */
  readonly clipped?: boolean;
  /** The one nearest to the pointer is shown. */
  readonly tips?: readonly (Point & { readonly text: string })[];
  readonly children: (scales: Scales) => ComponentChildren;
}

function laidOut({ range, step = 0.01, ticks }: Axis, count: number, pixels: Range) {
  if (ticks) {
    const every = Math.ceil(ticks.length / (count + 1));
    return { ticks: ticks.filter((_, at) => at % every === 0), scale: scaleOf(range, pixels) };
  }
  const round = ticksAround(range, count, step);
  return { ticks: round, scale: scaleOf([round[0] ?? 0, round.at(-1) ?? 1], pixels) };
}

/** Two axes and a grid, for the marks of `marks.tsx`. */
export function Plot({ label, x, y, height = 260, clipped = false, tips = [], children }: PlotProps) {
  const [ref, width] = useWidth();
  const clip = useId();
  const [pointer, setPointer] = useState<Point>();
  const [left, right, top, bottom] = [46, width - 22, y.title ? 30 : 12, height - (x.title ? 44 : 26)];
  const across = laidOut(x, Math.max(3, Math.floor(width / 120)), [left, right]);
  const up = laidOut(y, 5, [bottom, top]);
  const placed = pointer ? tips.map((tip) => ({ ...tip, x: across.scale(tip.x), y: up.scale(tip.y) })) : [];
  const distance = (to: Point) => Math.hypot(to.x - (pointer?.x ?? 0), (to.y - (pointer?.y ?? 0)) / 4);
  const [tip] = placed.filter((each) => each.y >= top && each.y <= bottom).sort((a, b) => distance(a) - distance(b));
  function onPointerMove({ clientX, clientY }: PointerEvent): void {
    const box = ref.current?.getBoundingClientRect();
    if (box) setPointer({ x: clientX - box.left, y: clientY - box.top });
  }
  return (
    <div class="plot" ref={ref} onPointerMove={onPointerMove} onPointerLeave={() => setPointer(undefined)}>
      <svg role="img" aria-label={label} width="100%" height={height}>
        {width > 0 && (
          <>
            {up.ticks.map((tick) => (
              <g key={tick} transform={`translate(0 ${up.scale(tick)})`}>
                <line class="grid" x1={left} x2={right} />
                <text x={left - 8} y={4} text-anchor="end">
                  {y.format(tick)}
                </text>
              </g>
            ))}
            {across.ticks.map((tick) => (
              <text key={tick} x={across.scale(tick)} y={bottom + 19} text-anchor="middle">
                {x.format(tick)}
              </text>
            ))}
            <text y={12}>{y.title}</text>
            <text x={(left + right) / 2} y={height - 4} text-anchor="middle">
              {x.title}
            </text>
            <clipPath id={clip}>
              <rect x={0} y={top} width={width} height={bottom - top} />
            </clipPath>
            <g clip-path={clipped ? `url(#${clip})` : undefined}>{children({ x: across.scale, y: up.scale })}</g>
            {tip && <circle class="pointed" cx={tip.x} cy={tip.y} r={7} />}
          </>
        )}
      </svg>
      {tip && (
        <div class="tip" dir="auto" style={{ left: `${tip.x}px`, top: `${tip.y}px`, "--shift": tip.x / width }}>
          {tip.text}
        </div>
      )}
    </div>
  );
}
