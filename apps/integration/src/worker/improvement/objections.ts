import { percent } from "@x/core";
import type { Version } from "@x/versioning";
import type { WorkerContext } from "../context.js";
import { dayMs, type State } from "./state.js";

/** Why a prompt is passed over: a key for the cause, and a sentence. */
export type Objection = readonly [cause: string, reason: string];

export const windowStart = (context: WorkerContext) =>
  Math.max(0, Math.floor(context.now() - context.settings.current.improvement.windowDays * dayMs));

/** What keeps a prompt from being improved now, whoever asks. */
export async function busyWith(context: WorkerContext, name: string): Promise<Objection | undefined> {
  if ((await context.registry.info(name)).archivedAt !== undefined) return ["archived", "It is archived."];
  for (const state of ["running", "proposed"] as const) {
    const [rollout] = (await context.rollouts.list({ name, state, limit: 1 })).items;
    if (rollout) return [state, `Rollout ${rollout.id} ${state === "running" ? "is running" : "waits for approval"}.`];
  }
  const run = (await context.runs.open(name)).find(({ kind }) => kind === "improve");
  return run && ["improving", `Run ${run.id} is improving it.`];
}

/** Whether the served version is due for an improvement: an objection, or else a sentence that says why it is. */
export async function judge(context: WorkerContext, served: Version, { queuedAt }: State): Promise<Objection | string> {
  const { minExecutions, minSuccess, cooldownHours } = context.settings.current.improvement;
  const coolsAt = (queuedAt ?? -Infinity) + cooldownHours * 3_600_000;
  if (context.now() < coolsAt) return ["cooldown", `Its cooldown lasts until ${new Date(coolsAt).toISOString()}.`];

  const filter = { name: served.name, version: served.id, since: windowStart(context) };
  const [measured] = await context.records.performance({ ...filter, window: Math.max(1000, minExecutions) });
  const title = `Version ${served.number}`;
  if (!measured || measured.executions < minExecutions) {
    return [
      "executions",
      `${title} has ${measured?.executions ?? 0} of the ${minExecutions} executions that it takes to judge it.`,
    ];
  }
  const { rate, interval } = measured.success;
  const record = `${title} succeeds in ${percent(rate)} of ${measured.executions} executions`;
  if (interval[1] >= minSuccess) return ["healthy", `${record}, which is not clearly below ${percent(minSuccess)}.`];

  const own = (await context.models.model()).id;
  const models = (await context.store.feedback.executions({ ...filter, limit: 100 })).flatMap(
    ({ model }) => model ?? [],
  );
  // An application that calls its model itself may name it without the provider.
  if (models.length > 0 && !models.some((model) => own === model || own.endsWith(`:${model}`))) {
    return ["model", `It is served by ${models[0]}, and a gain on this worker's ${own} would prove nothing.`];
  }
  return `${record}, clearly below ${percent(minSuccess)}.`;
}
