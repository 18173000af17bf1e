import { type ImprovementDecision, isWhetstoneError, type RunRequest } from "@x/core";
import type { Draft, Records } from "@x/runs";
import { feedbackRows } from "../../feedback/rows.js";
import { pinWith } from "../../queued-runs.js";
import type { WorkerContext } from "../context.js";
import { busyWith, judge, type Objection, windowStart } from "./objections.js";
import { dayMs, deciding, decisionKind, type Standing, spendOn, standingOf } from "./state.js";

/** Rows of your own in place of the prompt's feedback. They are not screened. */
export type ImprovementData = Partial<
  Pick<Extract<RunRequest, { kind: "improve" }>, "data" | "holdout" | "expected" | "group">
>;

const logDays = 90;

/** Decides about every prompt that was used lately. */
export async function scanPrompts(context: WorkerContext): Promise<ImprovementDecision[]> {
  await context.settings.read();
  const used = await context.store.feedback.executedVersions({ since: windowStart(context) });
  const decisions: ImprovementDecision[] = [];
  // The executions of a deleted prompt stay.
  const stored = new Set(await context.store.prompts.names());
  const names = new Set(used.map(({ name }) => name).filter((name) => stored.has(name)));
  for (const name of [...names].sort()) decisions.push(await consider(context, name));
  await context.store.documents.remove({ kind: decisionKind, until: context.now() - logDays * dayMs });
  return decisions;
}

/** @param asked Present where a person asks for the run, whatever the prompt's record and cooldown. */
export async function consider(
  context: WorkerContext,
  name: string,
  asked?: ImprovementData,
): Promise<ImprovementDecision> {
  for (;;) {
    const decision = await attempt(context, await standingOf(context, name), asked);
    if (decision) return decision;
  }
}

/** Undefined if another process decided first. */
async function attempt(context: WorkerContext, standing: Standing, asked?: ImprovementData) {
  const { name, state } = standing;
  const { scorer, scorers, optimizer, by, callsPerRun, callsPerDay, costPerRun, costPerDay } =
    context.settings.current.improvement;
  let known: Pick<ImprovementDecision, "name" | "at" | "version" | "rows"> = { name, at: context.now() };
  async function passOver([cause, reason]: Objection): Promise<ImprovementDecision | undefined> {
    const decision = { ...known, action: "passed-over", reason } as const;
    const changes = deciding(standing, decision, { cause: `${cause} ${known.version}` });
    return (await context.store.documents.write(changes)) ? decision : undefined;
  }
  // The log's latest word on the prompt stays that its run was queued.
  if (state.pending) {
    const { run, version } = state.pending;
    return { ...known, action: "passed-over", reason: `Run ${run} is improving it.`, run, version } as const;
  }

  const { spent, adding } = await spendOn(context, Math.floor(known.at / dayMs));
  const cost = costPerRun ?? (costPerDay === undefined ? undefined : costPerDay - spent.cost);
  let draft: Draft;
  let reason: string;
  try {
    const served = await context.registry.get({ name, id: (await context.serving.load(name)).version.id });
    known = { ...known, version: served.id };
    const due = (await busyWith(context, name)) ?? (asked ? "It was asked for." : await judge(context, served, state));
    if (typeof due !== "string") return await passOver(due);
    if (spent.calls + callsPerRun > callsPerDay) {
      return await passOver([
        "calls",
        `${due} But ${spent.calls} of the day's ${callsPerDay} calls are taken, and a run needs ${callsPerRun}.`,
      ]);
    }
    if (costPerDay !== undefined && (spent.cost >= costPerDay || spent.cost + (costPerRun ?? 0) > costPerDay + 1e-9)) {
      return await passOver(["cost", `${due} But $${spent.cost.toFixed(2)} of the day's $${costPerDay} are taken.`]);
    }
    const { data = "feedback", ...binding } = asked ?? {};
    const found = data === "feedback" ? await feedbackRows(context, served) : undefined;
    known = { ...known, rows: found?.counts };
    const rows = found?.rows ?? (data as Records);
    const prompt = `${name}@${served.id}`;
    const request = {
      ...binding,
      kind: "improve",
      prompt,
      data,
      ...(Object.hasOwn(scorers, name) ? { scorers: scorers[name] } : { scorer }),
      optimizer,
      // The setting is for every prompt, and each has metadata of its own.
      by: by.filter((column) => rows.some((row) => Object.hasOwn(row, column))),
      budget: { calls: callsPerRun, cost },
    } as const;
    [draft, reason] = [await context.runs.draft(request, "self-improvement", pinWith(context, found)), due];
  } catch (error) {
    if (asked || !isWhetstoneError(error) || error.code === "STORE_FAILED") throw error;
    return passOver([error.code, `No run can be made: ${error.problem}`]);
  }

  const decision = { ...known, action: "queued", reason, run: draft.record.id } as const;
  const taken = { day: spent.day, calls: callsPerRun, cost: cost ?? 0 };
  const pending = { run: decision.run, version: known.version as string, taken };
  const changes = [...deciding(standing, decision, { queuedAt: known.at, pending }), adding(taken.calls, taken.cost)];
  return (await context.runs.enqueue(draft, changes)) ? decision : undefined;
}
