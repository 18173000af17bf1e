import type { Tone } from "../ui/text.js";
import type { Point, Scales } from "./plot.js";

interface MarkProps<Datum = Point> {
  readonly scales: Scales;
  readonly points: readonly Datum[];
  readonly tone?: Tone;
}

const pathOf = ({ x, y }: Scales, points: readonly Point[]) =>
  points.map((point, at) => `${at ? "L" : "M"}${x(point.x).toFixed(1)} ${y(point.y).toFixed(1)}`).join("");

export function Line({ scales, points, tone = "info", dashed = false }: MarkProps & { dashed?: boolean }) {
  return <path class={`mark-line ${tone}${dashed ? " dashed" : ""}`} d={pathOf(scales, points)} />;
}

/** The area between two ends of an interval. */
export function Band({ scales, points, tone = "info" }: MarkProps<{ x: number; low: number; high: number }>) {
  const edge = (end: "low" | "high") => points.map((point) => ({ x: point.x, y: point[end] }));
  return <path class={`mark-band ${tone}`} d={pathOf(scales, [...edge("high"), ...edge("low").reverse()])} />;
}

export function Dots({ scales, points, tone = "info", hollow = false, size = 4.5 }: MarkProps & DotStyle) {
  return (
    <g class={`mark-dots ${tone}${hollow ? " hollow" : ""}`}>
      {points.map(({ x, y }, at) => (
        <circle key={at} cx={scales.x(x)} cy={scales.y(y)} r={size} />
      ))}
    </g>
  );
}

interface DotStyle {
  readonly hollow?: boolean;
  readonly size?: number;
}

interface Key {
  readonly label: string;
  readonly mark: "line" | "dashed" | "band" | "dot" | "hollow";
  readonly tone?: Tone;
}

export function Legend({ keys }: { keys: readonly (Key | false)[] }) {
  return (
    <ul class="legend">
      {keys.map(
        (key) =>
          key && (
            <li key={key.label}>
              <span class={`key key-${key.mark} ${key.tone ?? "info"}`} />
              {key.label}
            </li>
          ),
      )}
    </ul>
  );
}

/** A share from 0 to 1 as a bar. Give the figure in words beside it. */
export function Meter({ share, tone = "info" }: { share: number; tone?: Tone }) {
  return (
    <span class={`meter ${tone}`} aria-hidden="true">
      <span style={{ width: `${Math.min(1, Math.max(0, share)) * 100}%` }} />
    </span>
  );
}
