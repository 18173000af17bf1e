import { type DocumentChange, hashOf, type RunRequest, type RunSummary, WhetstoneError } from "@x/core";
import type { Context } from "../context.js";
import { parsed } from "../parsed.js";
import { answerColumn, authorColumn, type FeedbackRows, feedbackRows, leftOutWarnings } from "./feedback-rows.js";
import type { RunHooks } from "./hooks.js";
import { pagesFor, type Records, removeInput, writeInput } from "./input.js";
import { promptOf } from "./journal.js";
import { perform } from "./perform.js";
import { changesFor, type Order, type RunRecord } from "./record.js";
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
 * @param gathered The rows for `data: "feedback"`, where the caller has them already.
 */
export async function draftRun(
  context: Context,
  given: RunRequest,
  origin: RunSummary["origin"],
  gathered?: FeedbackRows,
): Promise<Draft> {
  const { data: source, holdout, ...asked } = { holdout: undefined, ...parsed(runRequestSchema, given) };
  const { maxCalls } = (await context.settings.read()).runs;
  const { calls = asked.kind === "improve" ? Math.min(usualCalls, maxCalls) : maxCalls } = asked.budget ?? {};
  if (calls > maxCalls) {
    throw new WhetstoneError("LIMIT_EXCEEDED", `A queued run may make ${maxCalls} calls, not ${calls}.`, {
      place: { field: "budget.calls" },
      hint: "Lower the budget, or raise runs.maxCalls in the configuration.",
    });
  }
  const version = await context.registry.get(asked.prompt);
  const candidate = asked.kind === "compare" ? await context.registry.get(asked.candidate) : undefined;
  const found = source === "feedback" ? (gathered ?? (await feedbackRows(context, version))) : undefined;
  const warnings = found ? leftOutWarnings(found.counts) : [];
  if (found) requireUsable(asked, found, warnings);

  const budget = { ...asked.budget, calls };
  const request: Order["request"] = {
    ...asked,
    budget,
    prompt: `${version.name}@${version.id}`,
    ...(candidate && { candidate: `${candidate.name}@${candidate.id}` }),
    ...(found && { expected: answerColumn, group: authorColumn }),
  };
  const input = { data: found?.rows ?? (source as Records), holdout };
  const id = crypto.randomUUID();
  const { model, prompts } = await rehearse(context, id, request, input);
  const order = { request, pages: { data: pagesFor(input.data), holdout: pagesFor(holdout) }, warnings };
  const { name } = candidate ?? version;
  const head = { id, kind: asked.kind, state: "queued", origin, name, prompts, model: model.id, budget } as const;
  const record = { ...head, createdAt: context.now(), calls: 0, tokens: 0, cost: model.price ? 0 : null, order };
  return { record, ...input };
}

function requireUsable({ expected, group }: Order["request"], { rows }: FeedbackRows, warnings: readonly string[]) {
  if (expected !== undefined || group !== undefined) {
    throw new WhetstoneError("INVALID_ARGUMENT", "Rows from feedback have their own answer column and groups.", {
      place: { field: expected === undefined ? "group" : "expected" },
      hint: "Leave it out.",
    });
  }
  if (rows.length === 0) {
    throw new WhetstoneError("TOO_FEW_ROWS", "The prompt has no recent correction or approval to make rows of.", {
      hint: warnings.join(" ") || undefined,
    });
  }
}

type Start = Parameters<RunHooks["begin"]>;

/** Goes through the run itself up to its first call, so that these checks cannot differ from the worker's. */
async function rehearse(context: Context, id: string, request: Order["request"], input: Omit<Draft, "record">) {
  let reached: Start | undefined;
  async function begin(...start: Start): Promise<void> {
    start[0].running();
    reached = start;
    throw new Error("The rehearsal ends here.");
  }
  const fault = await perform(context, request, { ...input, hooks: { id, begin } }).catch((error) => error);
  if (!reached) throw fault;
  return { model: reached[0].model, prompts: reached[1].map(promptOf) };
}

/** Stores a draft and hands it to the workers, unless one of `conditions` fails. */
export async function enqueue(
  context: Context,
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
  await jobs.add([runJob(record)]).catch(() => {});
  return true;
}
