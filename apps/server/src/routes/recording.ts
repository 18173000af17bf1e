import { type ApiRecorded, isWhetstoneError, limits, type Place, WhetstoneError } from "@x/core";
import * as z from "zod";
import { Refusal } from "../errors.js";
import { route } from "../route.js";
import { count, sent } from "../schemas/common.js";
import { executionInput, feedbackInput, records } from "../schemas/records.js";

const created = z.object({ id: z.string() });

/** A record that is too large is a bad one too: 413 would tell a client to send it again in a smaller batch. */
const refuse = (locate: (place: Place) => Place) => (error: unknown) => {
  if (!isWhetstoneError(error, "INVALID_ARGUMENT", "LIMIT_EXCEEDED") || !error.place) throw error;
  throw new Refusal(error.code, error.problem, { status: 400, place: locate(error.place), hint: error.hint });
};
const refuseOne = refuse(({ field }) => ({ field: field?.replace(/^\w+\.?/, "") }));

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
      const added = await whetstone.forServer.addRecords({ executions, feedback }).catch(refuse((place) => place));
      await whetstone.forServer.reportGaps(gaps);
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
    async handle({ body: { id: given, ...execution } }, { whetstone }) {
      const id = given ?? whetstone.forServer.newId();
      await whetstone.forServer.addRecords({ executions: [{ id, ...execution }] }).catch(refuseOne);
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
    async handle({ body: { id: given, ...feedback } }, { whetstone }) {
      const id = given ?? whetstone.forServer.newId();
      await whetstone.forServer.addRecords({ feedback: [{ id, ...feedback }] }).catch(refuseOne);
      return { id };
    },
  }),
] as const;
