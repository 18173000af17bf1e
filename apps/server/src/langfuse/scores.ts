import { limits, messageOf, WhetstoneError } from "@x/core";
import type { LangfuseScore, Whetstone } from "@x/integration";
import * as z from "zod";
import { json } from "../errors.js";
import { check, route } from "../route.js";
import { count, key } from "../schemas/common.js";

const moment = z.iso.datetime({ offset: true });
const score = z
  .object({
    id: z.string().min(1).max(800).nullish(),
    traceId: key.nullish(),
    observationId: key.nullish(),
    name: key,
    value: z.union([z.number(), z.string(), z.boolean()], "It must be a number or a text"),
    dataType: z.enum(["NUMERIC", "BOOLEAN", "CATEGORICAL", "CORRECTION", "TEXT"]).nullish(),
    comment: z.string().nullish(),
    metadata: z.unknown().optional(),
    timestamp: moment.nullish(),
  })
  .meta({ id: "LangfuseScore" });
const event = z.object({ id: key, type: z.string(), timestamp: moment, body: z.unknown() });
const list = z.array(z.unknown()).max(limits.pageRecords);

function read(given: unknown, newId: () => string, delivery?: z.output<typeof event>): LangfuseScore {
  const { id, traceId, observationId, name, value, dataType, comment, metadata, timestamp } = check(score, given);
  const time = delivery?.timestamp ?? timestamp;
  return {
    id: id ?? delivery?.id ?? newId(),
    eventId: delivery?.id,
    traceId: traceId?.toLowerCase(),
    observationId: observationId?.toLowerCase(),
    name,
    value: typeof value === "boolean" ? Number(value) : value,
    dataType: dataType ?? (typeof value === "boolean" ? "BOOLEAN" : undefined),
    comment: comment ?? undefined,
    metadata: metadata ?? undefined,
    at: time ? Date.parse(time) : undefined,
  };
}

/** For each item, why it was refused, or undefined. One bad item costs no other. */
async function addEach<Item>(
  { forServer: { langfuse, newId } }: Whetstone,
  items: readonly Item[],
  toScore: (item: Item, newId: () => string) => LangfuseScore,
) {
  const scores = items.map((item) => {
    try {
      return toScore(item, newId);
    } catch (error) {
      return messageOf(error);
    }
  });
  const valid = scores.filter((each) => typeof each !== "string");
  const refused = await langfuse.addScores(valid);
  await langfuse.countNotKept({ refusedScores: scores.length - valid.length });
  return scores.map((each) => (typeof each === "string" ? each : refused.get(each)));
}

function multiStatus(reply: z.ZodType) {
  const { $schema: _, ...schema } = z.toJSONSchema(reply);
  return { 207: { description: "What was taken and what was not.", content: { "application/json": { schema } } } };
}
const outcome = z.object({ id: z.string(), status: z.int() });
const outcomes = z.object({
  successes: z.array(outcome),
  errors: z.array(outcome.extend({ message: z.string(), error: z.string() })),
});

export const scoreRoutes = [
  route({
    id: "langfuseAddScores",
    summary: "Store a score, or a list of scores, as feedback on its generation",
    method: "POST",
    path: "/api/public/scores",
    scope: "record",
    body: z.union([list, z.looseObject({})], "It must be a score, or a list of at most 1,000"),
    reply: z.object({ id: z.string() }),
    responses: {
      202: { description: "Every score of the list is stored." },
      ...multiStatus(
        z.object({ accepted: count, rejected: count, errors: z.array(z.object({ message: z.string() })) }),
      ),
    },
    async handle({ body }, { whetstone }) {
      if (!Array.isArray(body)) {
        const id = body.id ?? whetstone.forServer.newId();
        const [problem] = await addEach(whetstone, [{ ...body, id }], read);
        if (problem) throw new WhetstoneError("INVALID_ARGUMENT", problem);
        return { id: String(id) };
      }
      const problems = await addEach(whetstone, body, read);
      const errors = problems.flatMap((problem, at) => (problem ? { message: `Score ${at + 1}: ${problem}` } : []));
      if (errors.length === 0) return json({ message: "Accepted" }, 202);
      return json({ accepted: body.length - errors.length, rejected: errors.length, errors }, 207);
    },
  }),
  route({
    id: "langfuseIngest",
    summary: "Store the score-create events of a batch",
    method: "POST",
    path: "/api/public/ingestion",
    scope: "record",
    body: z.object({ batch: list }),
    reply: outcomes,
    responses: multiStatus(outcomes),
    async handle({ body: { batch } }, { whetstone }) {
      const scores = batch.filter((each) => Object(each).type === "score-create");
      const problems = await addEach(whetstone, scores, (each) => {
        const delivery = check(event, each);
        return read(delivery.body, whetstone.forServer.newId, delivery);
      });
      await whetstone.forServer.langfuse.countNotKept({ otherEvents: batch.length - scores.length });
      const found = new Map(scores.map((each, at) => [each, problems[at]]));
      const reply: z.output<typeof outcomes> = { successes: [], errors: [] };
      for (const each of batch) {
        const given: unknown = Object(each).id;
        const id = typeof given === "string" ? given : "unknown";
        const message = found.has(each) ? found.get(each) : 'Only "score-create" is kept. Send traces by OTLP.';
        if (message) reply.errors.push({ id, status: 400, message, error: "Bad Request" });
        else reply.successes.push({ id, status: 201 });
      }
      return json(reply, 207);
    },
  }),
];
