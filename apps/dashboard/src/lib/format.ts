import { counted, percent as percentOf } from "@x/core";

/** Stands where there is no value. */
export const none = "–";

export const whole = (count: number) => count.toLocaleString("en");
export const percent = (share?: number | null) => (typeof share === "number" ? percentOf(share) : none);
export const shortId = (id: string) => id.slice(0, 10);

/** A difference of two shares, in percentage points. */
export function points(lift?: number | null, digits = 1): string {
  if (typeof lift !== "number") return none;
  const size = Math.abs(lift * 100).toFixed(digits);
  return Number(size) === 0 ? size : `${lift < 0 ? "−" : "+"}${size}`;
}

/** A sentence of the server's, with the minus sign that `points` writes. */
export const typeset = (sentence: string) => sentence.replace(/ -(?=\d)/g, " −");

export function dollars(cost?: number | null): string {
  if (typeof cost !== "number") return "Unknown";
  return `$${cost > 0 && cost < 0.1 ? cost.toLocaleString("en", { maximumSignificantDigits: 2 }) : cost.toFixed(2)}`;
}

export function duration(ms?: number | null): string {
  if (typeof ms !== "number") return none;
  if (ms < 1000) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${Number((ms / 1000).toFixed(1))} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min${seconds % 60 ? ` ${seconds % 60} s` : ""}`;
  return seconds < 172_800
    ? `${Number((seconds / 3600).toFixed(1))} h`
    : `${Number((seconds / 86_400).toFixed(1))} days`;
}

export const dateTime = (at: number) =>
  new Date(at).toLocaleString("en", { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

export function ago(at: number, now = Date.now()): string {
  const minutes = Math.floor((now - at) / 60_000);
  if (minutes < -1) return dateTime(at);
  if (minutes >= 7 * 1440) return new Date(at).toLocaleDateString("en", { dateStyle: "medium" });
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return `${minutes < 1440 ? counted(Math.floor(minutes / 60), "hour") : counted(Math.floor(minutes / 1440), "day")} ago`;
}

/** A variable's value as a prompt would show it. */
export const textOf = (value: unknown) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
