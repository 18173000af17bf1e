import { type DocumentChange, hashOf, parsed, type RunRequest, type RunSummary, WhetstoneError } from "@x/core";
import type { BareRequest, Records, RunsContext } from "./context.js";
import type { RunHooks } from "./hooks.js";
import { pagesFor, removeInput, writeInput } from "./input.js";
import { promptOf } from "./journal.js";
import { changesFor, type RunRecord } from "./record.js";
import { runRequestSchema } from "./request.js";

export interface Draft {
  readonly record: RunRecord;
  readonly data: Records;
  readonly holdout?: Records;
}

/** For an improvement that names no budget. */
const usualCalls = 1200;

/** A type of job for each model, so that a worker is never handed a run of another. */
export const runJobType = (model: string) => `run-${hashOf(model).slice(0, 16)}`;
export const runJob = ({ id, model }: RunRecord) => ({ type: runJobType(model), payload: { id }, key: id });

/**
 * Checks a request as a worker would, and pins its prompts. It calls no model and stores nothing.
 */
export async function draftRun(
  context: RunsContext,
  given: RunRequest,
  origin: RunSummary["origin"],
  pin = context.pin,
): Promise<Draft> {
  const { data: source, holdout, ...asked } = { holdout: undefined, ...parsed(runRequestSchema, given) };
  const { maxCalls } = await context.config();
  const { calls = asked.kind === "improve" ? Math.min(usualCalls, maxCalls) : maxCalls } = asked.budget ?? {};
  if (calls > maxCalls) {
    throw new WhetstoneError("LIMIT_EXCEEDED", `A queued run may make ${maxCalls} calls, not ${calls}.`, {
      place: { field: "budget.calls" },
      hint: "Lower the budget, or raise runs.maxCalls in the configuration.",
    });
  }
  const budget = { ...asked.budget, calls };
  const { request, data, warnings } = await pin({ ...asked, budget }, source);
  const input = { data, holdout };
  const id = context.newId();
  const { model, prompts } = await rehearse(context, id, request, input);
  const order = { request, pages: { data: pagesFor(input.data), holdout: pagesFor(holdout) }, warnings };
  const name = prompts.at(-1)?.name;
  const head = { id, kind: asked.kind, state: "queued", origin, name, prompts, model: model.id, budget } as const;
  const record = { ...head, createdAt: context.now(), calls: 0, tokens: 0, cost: model.price ? 0 : null, order };
  return { record, ...input };
}

type Start = Parameters<RunHooks["begin"]>;

/** Goes through the run itself up to its first call, so that these checks cannot differ from the worker's. */
async function rehearse(context: RunsContext, id: string, request: BareRequest, input: Omit<Draft, "record">) {
  let reached: Start | undefined;
  async function begin(...start: Start): Promise<void> {
    start[0].checkBudget?.();
    reached = start;
    throw new Error("The rehearsal ends here.");
  }
  const fault = await context
    .perform(request, { ...input, isCheck: true, hooks: { id, begin } })
    .catch((error) => error);
  if (!reached) throw fault;
  return { model: reached[0].model, prompts: reached[1].map(promptOf) };
}

/** Stores a draft and hands it to the workers, unless one of `conditions` fails. */
export async function enqueue(
  context: RunsContext,
  { record, data, holdout }: Draft,
  conditions: readonly DocumentChange[] = [],
): Promise<boolean> {
  const { documents, jobs } = context.store;
  await writeInput(context, record.id, "data", data);
  await writeInput(context, record.id, "holdout", holdout);
  if (!(await documents.write([...changesFor(record), ...conditions]))) {
    await removeInput(context, record.id);
    return false;
  }
  // The run is stored, and workers look for those that have no job. To fail now would invite a second one.
  await jobs?.add([runJob(record)]).catch(() => {});
  return true;
}
