import * as z from "zod";
import { route } from "../route.js";
import { count, name, named, text } from "../schemas/common.js";

const path = "/api/public/v2/prompts";
// Checked here too, so that a bad label is refused before its version is stored.
const label = name.refine((given) => given.trim() === given, "It may not start or end with a space");
const labels = z.array(label).max(100);
const version = z
  .int()
  .min(1)
  .max(2 ** 31 - 1);
const choice = { version: version.optional(), label: name.optional() };
const moment = z.iso.datetime({ offset: true }).optional();
const type = z.enum(["text", "chat"]);

const messages = z.array(
  z.union(
    [
      z.looseObject({ type: z.literal("placeholder"), name: z.string().min(1) }),
      z.looseObject({ type: z.literal("chatmessage").optional(), role: z.string(), content: z.string() }),
    ],
    'A message has a "role" and a text as "content", or the type "placeholder" and a "name"',
  ),
);
const details = {
  name,
  config: z.unknown().optional(),
  labels: labels.nullish(),
  tags: labels.nullish(),
  commitMessage: text.nullish(),
};
const prompt = z
  .object({
    id: z.string(),
    name: z.string(),
    version,
    type,
    prompt: z.union([z.string(), messages.readonly()]),
    config: z.unknown(),
    labels: z.array(z.string()).readonly(),
    tags: z.array(z.string()).readonly(),
    commitMessage: z.string().nullable(),
    createdAt: z.string(),
  })
  .meta({ id: "LangfusePrompt" });
const summary = prompt.pick({ name: true, type: true, labels: true, tags: true }).extend({
  versions: z.array(version).readonly(),
  lastUpdatedAt: z.string(),
  lastConfig: z.unknown(),
});
const reply: z.ZodType = prompt;

export const promptRoutes = [
  route({
    id: "langfuseGetPrompt",
    summary: "Get a version by number or label; with neither, production's",
    method: "GET",
    path: `${path}/{name}`,
    scope: "read",
    params: named,
    query: z.strictObject({ ...choice, resolve: z.boolean().optional() }),
    reply,
    handle: ({ params, query }, { whetstone }) => whetstone.forServer.langfuse.getPrompt(params.name, query),
  }),
  route({
    id: "langfuseListPrompts",
    summary: "List prompts in order of name",
    method: "GET",
    path,
    scope: "read",
    query: z.strictObject({
      name: text.optional(),
      label: text.optional(),
      tag: text.optional(),
      fromUpdatedAt: moment,
      toUpdatedAt: moment,
      page: z.int().min(1).default(1),
      limit: z.int().min(1).max(100).default(10),
    }),
    reply: z.object({
      data: z.array(summary),
      meta: z.object({ page: count, limit: count, totalItems: count, totalPages: count }),
    }),
    async handle({ query: { fromUpdatedAt, toUpdatedAt, ...query } }, { whetstone }) {
      const [since, until] = [fromUpdatedAt, toUpdatedAt].map((time) => (time ? Date.parse(time) : undefined));
      const { items, total } = await whetstone.forServer.langfuse.listPrompts({ ...query, since, until });
      const { page, limit } = query;
      return { data: items, meta: { page, limit, totalItems: total, totalPages: Math.ceil(total / limit) } };
    },
  }),
  route({
    id: "langfuseCreatePrompt",
    summary: "Store a new version, even where its contents are those of the last",
    method: "POST",
    path,
    scope: "admin",
    body: z.discriminatedUnion("type", [
      z.object({ ...details, type: z.literal("text").nullish(), prompt: z.string() }),
      z.object({ ...details, type: z.literal("chat"), prompt: messages }),
    ]),
    reply,
    status: 201,
    handle: ({ body, caller }, { whetstone }) =>
      whetstone.forServer.langfuse.createPrompt({
        name: body.name,
        prompt: body.prompt,
        config: body.config ?? undefined,
        labels: body.labels ?? undefined,
        tags: body.tags ?? undefined,
        commitMessage: body.commitMessage ?? undefined,
        author: caller.key?.name,
      }),
  }),
  route({
    id: "langfuseLabelPrompt",
    summary: "Move labels to a version, which keeps those that it has",
    method: "PATCH",
    path: `${path}/{name}/versions/{version}`,
    scope: "admin",
    params: named.extend({ version: z.string().regex(/^[1-9]\d{0,8}$/, "It must be a version's number") }),
    body: z.object({ newLabels: labels }),
    reply,
    handle: ({ params, body, caller }, { whetstone }) =>
      whetstone.forServer.langfuse.labelPrompt(params.name, Number(params.version), body.newLabels, caller.key?.name),
  }),
  route({
    id: "langfuseDeletePrompt",
    summary: "Delete a prompt for good, or hide one version from these routes",
    method: "DELETE",
    path: `${path}/{name}`,
    scope: "admin",
    params: named,
    query: z.strictObject(choice),
    reply: z.null(),
    responses: { 204: { description: "Done." } },
    async handle({ params, query, caller }, { whetstone }) {
      await whetstone.forServer.langfuse.deletePrompt(params.name, query, caller.key?.name);
      return new Response(null, { status: 204 });
    },
  }),
];
