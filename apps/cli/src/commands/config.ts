import { WhetstoneError } from "@x/core";
import type { ConfigPatch } from "@x/integration";
import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";

export async function run({ db, set }: StoreFlags & { set?: readonly string[] }): Promise<Outcome> {
  const patch = set && patchOf(set);
  const config = await withWhetstone({ db }, async (whetstone, status) => {
    if (patch) return whetstone.configure(patch);
    const { problem } = (await whetstone.health()).config;
    if (problem) status.warn(`${problem} These are the defaults.`);
    return whetstone.config();
  });
  const lines = Object.entries(config).flatMap(([section, fields]) =>
    Object.entries(fields).map(([field, value]) => `${section}.${field}=${JSON.stringify(value)}`),
  );
  return { json: config, text: lines.join("\n") };
}

function patchOf(assignments: readonly string[]): ConfigPatch {
  const sections = new Map<string, object>();
  for (const assignment of assignments) {
    const [, section, field, value] = /^(\w+)\.(\w+)=(.*)$/s.exec(assignment) ?? [];
    if (!section || !field || value === undefined) {
      throw new WhetstoneError("INVALID_ARGUMENT", `${JSON.stringify(assignment)} is not SECTION.FIELD=VALUE.`, {
        place: { field: "--set" },
        hint: "Write it like rollout.share=0.2.",
      });
    }
    sections.set(section, { ...sections.get(section), [field]: jsonOrText(value) });
  }
  return Object.fromEntries(sections);
}

function jsonOrText(value: string): unknown {
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}
