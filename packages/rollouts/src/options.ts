import { parsed, WhetstoneError } from "@x/core";
import * as z from "zod";
import type { RolloutConfig } from "./config.js";
import { rolloutConfig } from "./config.js";
import type { RolloutContext } from "./context.js";

/** Settings that are left out come from the configuration. */
export interface RolloutOptions extends Partial<RolloutConfig> {
  /** Default: `production`. */
  readonly label?: string;
  /** Why, for the log. Erasing a user does not reach it, so quote nobody. */
  readonly reason?: string;
  /** The id of the run that proved the candidate. Default: the newest that did. */
  readonly run?: string;
}

export const reasonText = z.string().max(4000).optional();

const schema = rolloutConfig.extend({
  label: z.string().default("production"),
  reason: reasonText,
  run: z.string().max(255).optional(),
});

export async function resolveOptions(context: RolloutContext, options: RolloutOptions) {
  const given = Object.entries(parsed(z.looseObject({}), options)).filter(([, value]) => value !== undefined);
  const defaults = await context.defaults();
  const { label, reason, run, ...settings } = parsed(schema, { ...defaults, ...Object.fromEntries(given) });
  if (settings.windowSeconds + settings.graceSeconds >= settings.maxDays * 86_400) {
    throw neverDecided("maxDays", "The rollout would end before the first user's window and grace are over.");
  }
  if (settings.test === "z-test" && settings.sampleSize > settings.maxUsers) {
    throw neverDecided("maxUsers", "The rollout would end before the z-test has its sample.");
  }
  return { label, settings, ...(reason && { reason }), ...(run && { run }) };
}

function neverDecided(field: string, problem: string): WhetstoneError {
  return new WhetstoneError("INVALID_ARGUMENT", problem, { place: { field }, hint: "Raise it." });
}
