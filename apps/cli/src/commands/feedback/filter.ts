import { type FeedbackType, isWhetstoneError, type RecordFilter, WhetstoneError } from "@x/core";
import type { Whetstone } from "@x/integration";
import type { StoreFlags } from "../../flags.js";

export interface FilterFlags extends StoreFlags {
  readonly since?: string;
  readonly until?: string;
  readonly type?: string;
}

export async function filterOf(
  { prompts, records }: Whetstone,
  ref: string | undefined,
  flags: FilterFlags,
): Promise<RecordFilter> {
  const range = rangeOf(flags);
  if (ref === undefined) return range;
  try {
    const { name, id } = await prompts.get(ref);
    return { ...range, name, version: ref.includes("@") ? id : undefined };
  } catch (error) {
    if (!isWhetstoneError(error, "NOT_FOUND")) throw error;
    // Records can outlive their prompt, but a name that has none is a typing mistake.
    const first = { name: ref, limit: 1 };
    if ((await records.list(first)).items.length + (await records.executions(first)).items.length === 0) throw error;
    return { ...range, name: ref };
  }
}

export function rangeOf(flags: FilterFlags): Pick<RecordFilter, "since" | "until"> {
  const now = Date.now();
  const [since, until] = [timeOf(flags.since, "--since", now), timeOf(flags.until, "--until", now)];
  if (since !== undefined && until !== undefined && since >= until) {
    throw new WhetstoneError("INVALID_ARGUMENT", "--since must be earlier than --until.");
  }
  return { since, until };
}

/** The collector refuses a word that is no type, and lists the ten. */
export function typeOf({ type }: FilterFlags): FeedbackType | undefined {
  return type?.toUpperCase().replaceAll("-", "_") as FeedbackType | undefined;
}

const minutes: Record<string, number> = { m: 1, h: 60, d: 1440, w: 10_080 };

function timeOf(text: string | undefined, flag: string, now: number): number | undefined {
  if (text === undefined) return undefined;
  const [, count, unit = ""] = /^(\d+)([mhdw])$/.exec(text) ?? [];
  if (count) return Math.max(0, now - Number(count) * (minutes[unit] ?? 0) * 60_000);
  const [, day, clock = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/.exec(text) ?? [];
  const time = Date.parse(`${day}T${clock}${zone}`);
  // Date.parse takes 30 February for a day in March.
  if (day && !Number.isNaN(time) && new Date(day).toISOString().startsWith(day)) return Math.max(0, time);
  throw new WhetstoneError("INVALID_ARGUMENT", `${flag} cannot read "${text}" as a time.`, {
    hint: "Give a date such as 2026-03-01 or 2026-03-01T14:30 (UTC), or an age such as 30d, 12h or 15m.",
  });
}
