import { randomUUID } from "node:crypto";
import { type ApiRecorded, limits, WhetstoneError } from "@x/core";
import * as z from "zod";
import { route } from "../route.js";
import { count, sent } from "../schemas/common.js";
import { executionInput, feedbackInput, records } from "../schemas/records.js";

const created = z.object({ id: z.string() });

export const recordingRoutes = [
  route({
    id: "addRecords",
    summary: "Store executions and feedback: all or nothing, and answered once they are stored",
    method: "POST",
    path: "/v1/records",
    scope: "record",
    body: records,
    reply: sent<ApiRecorded>("Recorded", { executions: count, feedback: count }),
    async handle({ body: { executions = [], feedback = [], gaps = [] } }, { whetstone }) {
      if (executions.length + feedback.length + gaps.length > limits.pageRecords) {
        throw new WhetstoneError("LIMIT_EXCEEDED", `A request may hold at most ${limits.pageRecords} records.`);
      }
      const added = await whetstone.addRecords({ executions, feedback });
      for (const gap of gaps) await whetstone.rollouts.reportGap(gap);
      return added;
    },
  }),
  route({
    id: "addExecution",
    summary: "Store one execution",
    method: "POST",
    path: "/v1/executions",
    scope: "record",
    body: executionInput,
    reply: created,
    status: 201,
    async handle({ body: { id = randomUUID(), ...execution } }, { whetstone }) {
      await whetstone.addRecords({ executions: [{ id, ...execution }] });
      return { id };
    },
  }),
  route({
    id: "addFeedback",
    summary: "Store one piece of feedback",
    method: "POST",
    path: "/v1/feedback",
    scope: "record",
    body: feedbackInput,
    reply: created,
    status: 201,
    async handle({ body: { id = randomUUID(), ...feedback } }, { whetstone }) {
      await whetstone.addRecords({ feedback: [{ id, ...feedback }] });
      return { id };
    },
  }),
];
