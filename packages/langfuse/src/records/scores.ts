import { isWhetstoneError, WhetstoneError } from "@x/core";
import { createCollector, type FeedbackInput } from "@x/feedback";
import type { ScoreRule } from "../config.js";
import type { LangfuseContext } from "../context.js";
import type { LangfuseScore } from "../types.js";
import { addCounts } from "./counts.js";
import { join } from "./join.js";
import { type Arrival, requireRoom } from "./trace.js";

type Scale = Exclude<ScoreRule, "ignore">;

export async function addScores(context: LangfuseContext, scores: readonly LangfuseScore[]) {
  const rules = new Map(Object.entries(await context.scoreRules()));
  const now = context.now();
  // In memory: it checks and redacts a record, which must happen before that waits in the store.
  const checker = createCollector({ currentRedact: context.currentRedact });
  const arrivals = new Map<Arrival, LangfuseScore>();
  const refused = new Map<LangfuseScore, string>();
  let ignoredScores = 0;
  for (const given of scores) {
    const { id: scoreId, eventId, traceId, observationId, name, value, comment, metadata } = given;
    const rule = rules.get(name) ?? undefined;
    if (rule === "ignore") {
      ignoredScores++;
      continue;
    }
    try {
      if (traceId === undefined) refuse("it names no trace, and scores of sessions and dataset runs are not kept");
      const sealed = await checker.addFeedback({
        ...judgementOf(given, rule),
        executionId: "unknown",
        at: Math.min(given.at ?? now, now),
        comment,
        metadata: { langfuse: { name, value: given.dataType === "CORRECTION" ? undefined : value, metadata } },
      });
      const { id: _id, executionId: _executionId, checksum: _checksum, ...feedback } = sealed;
      requireRoom(feedback);
      arrivals.set({ traceId, score: { scoreId, eventId, observationId, feedback } }, given);
    } catch (error) {
      if (!isWhetstoneError(error, "INVALID_ARGUMENT", "LIMIT_EXCEEDED")) throw error;
      refused.set(given, `The score ${JSON.stringify(name)} is not kept: ${error.message}`);
    }
  }
  for (const arrival of await join(context, [...arrivals.keys()])) {
    refused.set(arrivals.get(arrival) as LangfuseScore, "Too many scores wait for this trace.");
  }
  await addCounts(context, { ignoredScores, refusedScores: refused.size });
  return refused;
}

function refuse(problem: string, rule?: string): never {
  const hint = rule && `Give its name a rule in the server's configuration, under "langfuse.scores": ${rule}.`;
  throw new WhetstoneError("INVALID_ARGUMENT", `${problem}.`, { hint });
}

function judgementOf(given: LangfuseScore, scale?: Scale): FeedbackInput {
  const { value, dataType = typeof value === "string" ? "CATEGORICAL" : "NUMERIC" } = given;
  if ((typeof value === "number") !== (dataType === "NUMERIC" || dataType === "BOOLEAN")) {
    refuse(`a ${dataType} score cannot be a ${typeof value}`);
  }
  if (dataType === "TEXT") refuse("a text says neither good nor bad", '"ignore"');
  if (dataType === "CORRECTION") return { type: "USER_NEGATIVE", correction: String(value) };
  const score = typeof value === "string" ? ofCategory(value, scale) : ofNumber(value, dataType === "BOOLEAN", scale);
  return score > 0.5 ? { type: "USER_POSITIVE", score } : { type: "USER_NEGATIVE", score, severity: 1 - score };
}

function ofCategory(value: string, scale?: Scale): number {
  const known = scale && "categories" in scale && Object.hasOwn(scale.categories, value);
  if (known) return scale.categories[value] as number;
  refuse(`nothing says how good ${JSON.stringify(value.slice(0, 100))} is`, '{"categories": {"good": 1, "bad": 0}}');
}

function ofNumber(value: number, isBoolean: boolean, scale?: Scale): number {
  if (isBoolean && value !== 0 && value !== 1) refuse("a BOOLEAN score is 0 or 1");
  if (!scale) {
    if (isBoolean || (value > 0 && value < 1)) return value;
    // 1 is a thumb up, and also the worst of five stars. Taking the 0s alone would leave only complaints.
    refuse(`the scale of ${value} is unknown`, '{"worst": 0, "best": 1}, or {"worst": 1, "best": 5} for stars');
  }
  if ("categories" in scale) refuse("it is a number, and its rule has categories");
  const score = (value - scale.worst) / (scale.best - scale.worst);
  if (score >= 0 && score <= 1) return Math.abs(score);
  refuse(`${value} is not between ${scale.worst} and ${scale.best}`);
}
