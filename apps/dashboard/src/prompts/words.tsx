import type { ApiStanding, Prompt } from "@x/client";
import { plainPercent } from "@x/core";
import { go, hrefWith } from "../lib/route.js";
import { Choice } from "../ui/form.js";
import { Badge, Name } from "../ui/text.js";
import type { Entry } from "./data.js";

export const roles = { system: "System", user: "User", assistant: "Assistant" } as const;

export function titleOf(section: Prompt["sections"][number]): string {
  if ("slot" in section) return "Conversation so far";
  return `${roles[section.role]} message${section.name ? `: ${section.name}` : ""}`;
}

export function LabelBadge({ label, version }: { label: string; version?: number }) {
  return (
    <Badge tone={label === "production" ? "good" : "info"}>
      <Name>{label}</Name>
      {version && <span class="label-version">v{version}</span>}
    </Badge>
  );
}

const states = {
  healthy: ["good", "Healthy", "Success is clearly above"],
  failing: ["bad", "Needs attention", "Success is clearly below"],
  unclear: ["neutral", "Not clear yet", "Success may be on either side of"],
} as const;

export function HealthBadge({ health: { state, minSuccess } }: { health: NonNullable<ApiStanding["health"]> }) {
  const [tone, label, why] = states[state];
  return (
    <span title={`${why} ${plainPercent(minSuccess)}`}>
      <Badge tone={tone}>{label}</Badge>
    </span>
  );
}

interface PairProps {
  readonly versions: readonly Entry[];
  readonly pair: readonly [number, number];
  readonly labels: readonly [string, string];
}

/** Keeps two versions in the address, as `from` and `to`. */
export function PairChoice({ versions, pair: [from, to], labels }: PairProps) {
  const options = versions.map(({ number, labels, message }) => {
    const words = `Version ${number}${labels.length > 0 ? ` (${labels.join(", ")})` : ""}`;
    return [String(number), message ? `${words}: ${message.slice(0, 60)}` : words] as const;
  });
  const choose = (key: string) => (number: string) => go(hrefWith({ from, to, [key]: number }), { replace: true });
  return (
    <div class="fields">
      <Choice label={labels[0]} value={String(from)} options={options} onChange={choose("from")} />
      <Choice label={labels[1]} value={String(to)} options={options} onChange={choose("to")} />
    </div>
  );
}
