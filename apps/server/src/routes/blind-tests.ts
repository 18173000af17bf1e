import type { BlindPair, BlindSide, BlindTest, BlindTurn, Judgment } from "@x/core";
import * as z from "zod";
import type { Caller } from "../guards/gate.js";
import { route } from "../route.js";
import {
  count,
  fields,
  identified,
  key,
  pageOf,
  paging,
  type Shape,
  sent,
  share,
  time,
  toPage,
} from "../schemas/common.js";

const side = sent<BlindSide>("BlindSide", { name: z.string(), version: z.string(), number: count, model: z.string() });
const blindTest = sent<BlindTest>("BlindTest", {
  ...{ id: z.string(), createdAt: time, baseline: side, candidate: side, judgedBy: z.string().optional() },
  state: z.enum(["open", "ended"]),
  nearness: share.describe("How near a verdict is. It does not tell which."),
  verdict: z.enum(["better", "worse", "not-proven"]),
  ...{ margin: share, noWorse: z.boolean(), lift: z.number(), interval: z.tuple([z.number(), z.number()]) },
  ...{ confidence: share, look: count, isPreference: z.boolean(), sentence: z.string() },
  ...{ judgments: count, inputs: count, rows: count },
  ...{ same: count, wins: count, losses: count, ties: count, unjudged: count },
});
const pair: Shape<BlindPair> = { number: count, input: fields, left: z.string(), right: z.string() };
const choice = z.enum(["left", "right", "equal", "skip"]);
const who = z.strictObject({
  reviewer: key.optional().describe("Kept with each judgment. Default: the key's name."),
  seat: key.optional().describe("Tells apart people who go by one name. Send the same with each request."),
});
const named = <Body extends z.infer<typeof who>>(body: Body, caller: Caller) => ({
  ...body,
  reviewer: body.reviewer ?? caller.key?.name ?? "anonymous",
});

/** Shorter than a proxy waits for a reply. */
const waitMs = 15_000;
const ref = z.string().min(1).max(1000);

export const blindTestRoutes = [
  route({
    id: "listBlindTests",
    summary: "List blind tests, newest first",
    method: "GET",
    path: "/v1/blind-tests",
    scope: "read",
    query: z.strictObject({ name: key.optional(), ...paging }),
    reply: pageOf(blindTest),
    handle: ({ query }, { whetstone }) => whetstone.blindTests.list(query),
  }),
  route({
    id: "startBlindTest",
    summary: "Start a blind test of two versions on the server's model; the same request finds the same test",
    method: "POST",
    path: "/v1/blind-tests",
    scope: "admin",
    body: z.strictObject({
      baseline: ref,
      candidate: ref,
      data: z.union(
        [z.array(fields).min(1), z.string().regex(/^(executions|dataset):./)],
        'Give a list of records, "executions:NAME" or "dataset:NAME"',
      ),
      group: key.optional(),
      scorer: ref.optional(),
      margin: z.number().min(0).lt(1).optional(),
    }),
    reply: z.object({ test: blindTest, warnings: z.array(z.string()) }),
    status: 201,
    async handle({ body: { baseline, candidate, ...options } }, { whetstone }) {
      for (const each of [baseline, candidate])
        await whetstone.forServer.requireOwnEmbedder((await whetstone.prompts.get(each)).prompt);
      const warnings: string[] = [];
      const onWarning = (warning: string) => void warnings.push(warning);
      return { test: await whetstone.judge(baseline, candidate, { ...options, onWarning }), warnings };
    },
  }),
  route({
    id: "getBlindTest",
    summary: "Get a blind test with its verdict so far",
    method: "GET",
    path: "/v1/blind-tests/{id}",
    scope: "read",
    params: identified,
    reply: blindTest,
    handle: ({ params }, { whetstone }) => whetstone.blindTests.get(params.id),
  }),
  route({
    id: "takeBlindPair",
    summary: "Get a pair to judge, which no other reviewer gets for ten minutes",
    method: "POST",
    path: "/v1/blind-tests/{id}/next",
    scope: "admin",
    params: identified,
    body: who,
    reply: sent<BlindTurn>("BlindTurn", {
      ...{ judgments: count, nearness: share, skips: count, ended: blindTest.optional() },
      pair: z.object(pair).optional(),
      waitingFor: z.enum(["model", "reviewers"]).optional().describe("Ask again in a while."),
      canUndo: z.boolean(),
    }),
    handle: ({ params, body, caller }, { whetstone }) =>
      whetstone.blindTests.next(params.id, { ...named(body, caller), waitMs }),
  }),
  route({
    id: "addJudgment",
    summary: "Judge a pair that you were given",
    method: "POST",
    path: "/v1/blind-tests/{id}/judgments",
    scope: "admin",
    params: identified,
    body: who.extend({ pair: count.describe("The pair's number."), choice }),
    reply: z.object({}),
    status: 201,
    async handle({ params, body, caller }, { whetstone }) {
      await whetstone.blindTests.give(params.id, named(body, caller));
      return {};
    },
  }),
  route({
    id: "undoJudgment",
    summary: "Take back your last judgment, whose pair is then your next",
    method: "POST",
    path: "/v1/blind-tests/{id}/undo",
    scope: "admin",
    params: identified,
    body: who,
    reply: z.object({}),
    async handle({ params, body, caller }, { whetstone }) {
      await whetstone.blindTests.undo(params.id, named(body, caller));
      return {};
    },
  }),
  route({
    id: "listJudgments",
    summary: "List a blind test's judgments, with who made each",
    method: "GET",
    path: "/v1/blind-tests/{id}/judgments",
    scope: "admin",
    params: identified,
    query: z.strictObject(paging),
    reply: pageOf(
      sent<Judgment>("Judgment", {
        ...{ ...pair, choice, at: time, reviewer: z.string().optional() },
        preferred: z.enum(["baseline", "candidate"]).optional(),
      }),
    ),
    async handle({ params, query: { limit, cursor = "0" } }, { whetstone }) {
      const later = (await whetstone.blindTests.judgments(params.id)).filter(({ number }) => number > Number(cursor));
      return toPage(later, limit, ({ number }) => number);
    },
  }),
  route({
    id: "shipBlindTest",
    summary: "Promote the candidate that a blind test has proven, or with a share start a rollout of it",
    method: "POST",
    path: "/v1/blind-tests/{id}/ship",
    scope: "admin",
    params: identified,
    body: z.strictObject({ share: z.number().gt(0).lt(1).optional() }),
    reply: z.object({ rollout: z.string().optional(), warning: z.string().optional() }),
    handle: async ({ params: { id }, body }, { whetstone: { blindTests } }) =>
      body.share === undefined
        ? { warning: (await blindTests.promote(id)).warning }
        : { rollout: (await blindTests.rollOut(id, body)).id },
  }),
] as const;
