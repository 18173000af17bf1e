import * as z from "zod";
import { route } from "../route.js";
import { key, named, pageOf, paging, text, toPage } from "../schemas/common.js";
import { promptInput } from "../schemas/prompt.js";
import { details, logEntry, version, versionGiven, versionRef, versionText } from "../schemas/versions.js";

export const versionRoutes = [
  route({
    id: "listVersions",
    summary: "List a prompt's versions, newest first",
    method: "GET",
    path: "/v1/prompts/{name}/versions",
    scope: "read",
    params: named,
    query: z.strictObject({ ...paging, cursor: z.int().min(1).max(999_999_999).optional(), branch: key.optional() }),
    reply: pageOf(logEntry),
    async handle({ params, query: { limit, cursor: before, branch } }, { whetstone }) {
      const found = await whetstone.prompts.log(params.name, { branch, before, limit: limit + 1 });
      return toPage(found, limit, ({ number }) => number);
    },
  }),
  route({
    id: "commitVersion",
    summary: "Store a version; the same contents as its parent's give the parent",
    method: "POST",
    path: "/v1/prompts/{name}/versions",
    scope: "admin",
    params: named,
    body: z.strictObject({
      prompt: promptInput,
      message: text.optional(),
      branch: key.optional(),
      parent: versionGiven.optional().describe("The version that the branch must be at."),
      ...details,
    }),
    reply: version,
    status: 201,
    async handle({ params: { name }, body: { prompt, parent, ...options }, caller }, { whetstone }) {
      const base = parent === undefined ? undefined : await whetstone.prompts.get(versionRef(name, parent));
      const resolved = await whetstone.prompts.resolveIncludes(prompt);
      await whetstone.forServer.requireOwnEmbedder(resolved);
      return whetstone.prompts.commit(name, resolved, { ...options, parent: base?.id, author: caller.key?.name });
    },
  }),
  route({
    id: "getVersion",
    summary: "Get a version as it is stored",
    method: "GET",
    path: "/v1/prompts/{name}/versions/{version}",
    scope: "read",
    params: named.extend({ version: versionText }),
    reply: version,
    handle: ({ params }, { whetstone }) => whetstone.prompts.get(versionRef(params.name, params.version)),
  }),
  route({
    id: "diffVersions",
    summary: "Show what changed between two versions",
    method: "GET",
    path: "/v1/prompts/{name}/diff",
    scope: "read",
    params: named,
    query: z.strictObject({ from: versionText, to: versionText }),
    reply: z.object({ diff: z.string() }),
    async handle({ params: { name }, query }, { whetstone }) {
      const from = await whetstone.prompts.get(versionRef(name, query.from));
      const to = await whetstone.prompts.get(versionRef(name, query.to));
      return { diff: await whetstone.diff(`${name}@${from.id}`, `${name}@${to.id}`) };
    },
  }),
] as const;
