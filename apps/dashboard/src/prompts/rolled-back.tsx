import type { Rollout } from "@x/client";
import { rolloutHref } from "../lib/links.js";
import { Notice } from "../ui/states.js";

/** Keeps anybody from shipping, unawares, a version that users have already turned down. */
export function RolledBack({ rollouts, version }: { rollouts: readonly Rollout[]; version: number }) {
  const last = rollouts.find(({ candidate, startedAt }) => candidate.number === version && startedAt !== undefined);
  if (last?.state !== "rolled-back") return null;
  return (
    <Notice tone="warn">
      This version was tried on users against version {last.baseline.number}, and{" "}
      <a href={rolloutHref(last.id)}>rolled back</a>.
    </Notice>
  );
}
