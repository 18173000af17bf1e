import type { RetrieverLookup } from "@x/core";
import { getsCandidate, type Served, type ServedVersion } from "@x/core";
import type { Runner } from "@x/runner";
import { createRunner } from "@x/runner";
import { dotpromptEngine } from "@x/versioning";

/** A user's side of a rollout. Without a user there is no side: the baseline is served, and counts for neither. */
export function armOf({ version, rollout }: Served, user?: string): { version: ServedVersion; rollout?: string } {
  if (!rollout || user === undefined) return { version };
  return { version: getsCandidate(rollout, user) ? rollout.candidate : version, rollout: rollout.id };
}

const runners = new WeakMap<ServedVersion, Map<string, Runner>>();
const mostModels = 16;

/** Templates are compiled and example pools indexed once, and let go with the version. */
export function runnerFor(
  { retrievers }: { retrievers: RetrieverLookup },
  version: ServedVersion,
  modelId: string,
): Runner {
  const byModel = runners.get(version) ?? new Map<string, Runner>();
  const key = version.prompt.variants ? modelId : "";
  const known = byModel.get(key);
  if (known) return known;
  const runner = createRunner(version.prompt, modelId, { retrievers, dotprompt: dotpromptEngine });
  if (byModel.size >= mostModels) byModel.clear();
  runners.set(version, byModel.set(key, runner));
  return runner;
}
