import type { Rollout, RolloutEvent } from "@x/core";
import { counted } from "@x/core";
import { drivesUsersOff } from "./decide.js";
import type { Running } from "./stored.js";
import { withEvent } from "./view.js";

const minute = 60_000;
/** With fewer requests or ratings than this, what is missing may be chance. */
const enough = 20;

/** The rollout with an event for each thing that keeps it from learning. Each is said once. */
export function withWarnings({ rollout, progress }: Running, now: number): Rollout {
  const { baseline, candidate, unassigned, dropped, startedAt = now } = rollout;
  const [users, requests] = [baseline.users + candidate.users, baseline.executions + candidate.executions + unassigned];
  const isStarved = users < 2 && now - startedAt >= (requests >= enough ? 5 : 50) * minute;
  const { passedOver = 0 } = progress;
  const warnings: [RolloutEvent["type"], string | false][] = [
    [
      "records-dropped",
      dropped > 0 &&
        `Applications dropped ${counted(dropped, "record")} or sent them too late. A verdict now needs a lift too large for such records to change.`,
    ],
    [
      "cannot-learn",
      isStarved &&
        `It cannot learn: it has seen ${counted(requests, "request")}, and ${users === 0 ? "no user" : "only one user"}. Give each request the "user" who made it.`,
    ],
    [
      "cannot-learn",
      baseline.scored + candidate.scored >= 5 * enough &&
        baseline.rated + candidate.rated === 0 &&
        `It cannot learn: none of its ${baseline.scored + candidate.scored} scored users gave feedback. Send it with the execution's id, and raise windowSeconds if it comes late.`,
    ],
    [
      "often-stopped",
      Math.min(baseline.users, candidate.users) >= 5 * enough &&
        drivesUsersOff(progress.tally) &&
        "Users stop the candidate's answers far more often. While they do, it is promoted only if those who rate it clearly prefer it.",
    ],
    [
      "ratings-ignored",
      passedOver >= enough &&
        "Somebody has rated many other users' answers, and counts as one user. List your own reviewers in improvement.trustedUsers.",
    ],
  ];
  return warnings.reduce(
    (told, [type, message]) =>
      message && !told.events.some((event) => event.type === type) ? withEvent(told, now, type, message) : told,
    rollout,
  );
}
