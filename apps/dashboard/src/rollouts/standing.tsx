import type { Rollout } from "@x/client";
import { counted, plainPercent } from "@x/core";
import { duration, none, points, typeset, whole } from "../lib/format.js";
import { Card, Facts } from "../ui/layout.js";
import { Notice } from "../ui/states.js";
import { Time } from "../ui/text.js";
import { HistoryPlot } from "./history-plot.js";
import { states } from "./words.js";

/** Where a rollout stands, in words over its history. */
export function Standing({ rollout }: { rollout: Rollout }) {
  const { state, lift, interval, confidence, users, baseline, candidate, startedAt, checkedAt } = rollout;
  const [claim, rest] = wordsFor(rollout);
  const range = interval && `${points(interval[0])} to ${points(interval[1])}`;
  const unchecked = state === "running" && Date.now() - (checkedAt ?? startedAt ?? 0) > 600_000;
  return (
    <Card>
      <p class="sentence text" dir="auto">
        <strong class={`toned ${states[state].tone}`}>{claim}</strong> {typeset(rest)}
      </p>
      {unchecked && (
        <Notice tone="warn">
          Nothing has checked this rollout for over ten minutes, so its figures are old and no guardrail can act. Run{" "}
          <code>whetstone worker</code>, or the server without <code>--no-worker</code>.
        </Notice>
      )}
      <HistoryPlot rollout={rollout} />
      {startedAt !== undefined && (
        <Facts
          large
          facts={[
            { label: "Lift", value: points(lift), note: "points, against the baseline" },
            { label: `${plainPercent(confidence)} interval`, value: range ?? none, note: "where the true lift lies" },
            { label: "Scored users", value: whole(users), note: `of ${whole(baseline.users + candidate.users)} seen` },
            {
              label: state === "running" ? "Running for" : "Ran for",
              value: duration(Math.max(0, (rollout.endedAt ?? Date.now()) - startedAt)),
              note: state === "running" && checkedAt !== undefined && (
                <>
                  checked <Time at={checkedAt} />
                </>
              ),
            },
          ]}
        />
      )}
    </Card>
  );
}

function wordsFor({ state, events, lift, users, candidate, settings }: Rollout): [claim: string, rest: string] {
  const last = events.findLast(({ type }) => type === state)?.message ?? "";
  if (state === "proposed") return ["Nobody gets it until it is approved.", last];
  if (state !== "running") return [`${states[state].label}.`, last];
  const version = `version ${candidate.number}`;
  if (lift === null) {
    const wait = duration((settings.windowSeconds + settings.graceSeconds) * 1000);
    return [
      "Too early to say.",
      `${plainPercent(settings.share)} of users get ${version}. Each is scored ${wait} after their first request.`,
    ];
  }
  return [
    "No verdict yet.",
    `So far ${version} scores ${points(lift)} points against the baseline, on ${counted(users, "user")}.`,
  ];
}
