import { counted, plainPercent } from "@x/core";
import { duration, percent } from "../lib/format.js";
import { rolloutHref } from "../lib/links.js";
import { useCaller } from "../shell/caller.js";
import { Card, Facts } from "../ui/layout.js";
import { Notice } from "../ui/states.js";
import type { Subject } from "./data.js";
import { Move } from "./moves.js";
import { HealthBadge } from "./words.js";

/** What applications get, and how that is going. */
export function Summary({ prompt }: { prompt: Subject }) {
  const { isAdmin } = useCaller();
  const { standing, rollout } = prompt;
  const { served, health } = standing;
  const production = standing.labels.find(({ label }) => label === "production");
  const unlabelled = served ? "Your last saved one, until one is promoted" : "Promote a version to serve it again";
  const facts = [
    {
      label: production ? "In production" : "Served",
      value: served ? `Version ${served}` : "Nothing",
      note: !production && unlabelled,
    },
    isAdmin && {
      label: "Success",
      value: percent(health?.success),
      note: health ? (
        <div class="badges">
          of {counted(health.executions, "answer")} <HealthBadge health={health} />
        </div>
      ) : (
        "No traffic yet"
      ),
    },
    isAdmin && {
      label: "Rating",
      value: percent(health?.satisfaction),
      note: health?.rated ? `from ${counted(health.rated, "rating")}` : "No ratings yet",
    },
    isAdmin && { label: "Latency", value: duration(health?.medianLatencyMs), note: health && "of the median answer" },
  ];
  return (
    <Card>
      <div class="prompt-summary">
        <Facts large facts={facts} />
        {isAdmin && production?.previous && (
          <Move kind="rollback" name={prompt.name} label="production" onClose={prompt.changed} />
        )}
      </div>
      {health?.state === "failing" && (
        <p class="muted small">
          Success, the share of answers that neither failed nor drew a complaint, is clearly below the aim of{" "}
          {plainPercent(health.minSuccess)}.
        </p>
      )}
      {rollout && (
        <Notice>
          {plainPercent(rollout.settings.share)} of users get version {rollout.candidate.number} in a{" "}
          <a href={rolloutHref(rollout.id)}>running rollout</a>.
        </Notice>
      )}
    </Card>
  );
}
