import { answerColumn, sourceRowColumn, WhetstoneError } from "@x/core";
import type { Datasets } from "@x/datasets";
import { tableOf } from "@x/evaluator";
import type { BareRequest, Outcome, Performing, PinRequest, Records } from "@x/runs";
import type { Registry } from "@x/versioning";
import { comparePrompts } from "./compare-prompts.js";
import { withStored } from "./datasets.js";
import { evaluatePrompt } from "./evaluate-prompt.js";
import type { FeedbackRows, RecordsContext } from "./feedback/rows.js";
import { authorColumn, feedbackRows, leftOutWarnings } from "./feedback/rows.js";
import { improvePrompt } from "./improve/improve.js";
import { measuredImprove } from "./improve/measured.js";

/** Pins a request's prompts to versions, and makes the rows for `data: "feedback"` unless they were `gathered`. */
export function pinWith(
  context: RecordsContext & { readonly registry: Pick<Registry, "get">; readonly datasets?: Pick<Datasets, "get"> },
  gathered?: FeedbackRows,
): PinRequest {
  return async (asked, source) => {
    const version = await context.registry.get(asked.prompt);
    const candidate = asked.kind === "compare" ? await context.registry.get(asked.candidate) : undefined;
    const found = source === "feedback" ? (gathered ?? (await feedbackRows(context, version))) : undefined;
    const warnings = found ? leftOutWarnings(found.counts) : [];
    if (found) requireUsable(asked, found, warnings);
    const request = {
      ...asked,
      prompt: `${version.name}@${version.id}`,
      ...(candidate && { candidate: `${candidate.name}@${candidate.id}` }),
      ...(found && { expected: answerColumn, group: authorColumn }),
    };
    const given = found?.rows ?? (context.datasets ? await withStored(context.datasets, source) : source);
    if (typeof given === "string" || !("records" in given)) return { request, data: given as Records, warnings };
    const data = given.records.map(({ values, place }) => ({ ...values, [sourceRowColumn]: place.row }));
    return { request: { ...request, dataset: given.file }, data, warnings };
  };
}

function requireUsable({ expected, group }: BareRequest, { rows }: FeedbackRows, warnings: readonly string[]) {
  if (expected !== undefined || group !== undefined) {
    throw new WhetstoneError("INVALID_ARGUMENT", "Rows from feedback have their own answer column and groups.", {
      place: { field: expected === undefined ? "group" : "expected" },
      hint: "Leave it out.",
    });
  }
  if (rows.length === 0) {
    throw new WhetstoneError(
      "TOO_FEW_ROWS",
      "The prompt has no recent correction, approval or complaint to make rows of.",
      {
        hint: warnings.join(" ") || undefined,
      },
    );
  }
}

/** The share of a queued improvement's calls that its plan leaves for those that a worker's death wastes. */
const spareShare = 0.05;

/** Does what a request says. No text in it can name a file. */
export async function perform(
  context: Parameters<typeof measuredImprove>[0],
  { dataset, ...request }: BareRequest,
  given: Performing,
): Promise<Outcome> {
  const { prompt, budget } = request;
  // Runs also take a table that has been read, and record its name.
  const data = dataset ? ({ ...tableOf(given.data), file: dataset } as unknown as Records) : given.data;
  const options = { ...request, ...given, data, noFiles: true };
  if (options.kind === "evaluate") return evaluatePrompt(context, prompt, options);
  if (options.kind === "compare") return comparePrompts(context, [prompt, options.candidate], options);
  const calls = budget?.calls && Math.ceil(budget.calls * (1 - spareShare));
  return (given.isCheck ? improvePrompt : measuredImprove)(context, prompt, {
    ...options,
    budget: { ...budget, calls },
  });
}
