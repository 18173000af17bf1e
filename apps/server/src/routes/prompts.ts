import type { Tombstone } from "@x/core";
import * as z from "zod";
import { route } from "../route.js";
import { count, key, named, pageOf, paging, sent, text, time, toPage } from "../schemas/common.js";
import { details, promptInfo } from "../schemas/versions.js";

export const promptRoutes = [
  route({
    id: "listPrompts",
    summary: "List prompts in order of name",
    method: "GET",
    path: "/v1/prompts",
    scope: "read",
    query: z.strictObject({
      search: text.optional(),
      prefix: text.optional(),
      tag: z.array(key).optional(),
      label: key.optional(),
      archived: z.boolean().optional(),
      ...paging,
    }),
    reply: pageOf(promptInfo),
    async handle({ query: { tag: tags, cursor: after, limit, ...filter } }, { whetstone }) {
      const found = await whetstone.prompts.list({ ...filter, tags, after, limit: limit + 1 });
      return toPage(found, limit, ({ name }) => name);
    },
  }),
  route({
    id: "getPrompt",
    summary: "Get a prompt's details, labels and branches",
    method: "GET",
    path: "/v1/prompts/{name}",
    scope: "read",
    params: named,
    reply: promptInfo,
    handle: ({ params }, { whetstone }) => whetstone.prompts.info(params.name),
  }),
  route({
    id: "updatePrompt",
    summary: "Change a prompt's details, or archive or restore it",
    method: "PATCH",
    path: "/v1/prompts/{name}",
    scope: "admin",
    params: named,
    body: z.strictObject({ ...details, archived: z.boolean().optional() }),
    reply: promptInfo,
    async handle({ params: { name }, body: { archived, ...changed } }, { whetstone: { prompts } }) {
      if (archived === false) await prompts.restore(name);
      if (Object.keys(changed).length > 0) await prompts.update(name, changed);
      return archived ? prompts.archive(name) : prompts.info(name);
    },
  }),
  route({
    id: "deletePrompt",
    summary: "Delete every version for good; one with labels needs force",
    method: "DELETE",
    path: "/v1/prompts/{name}",
    scope: "admin",
    params: named,
    query: z.strictObject({ force: z.boolean().optional() }),
    reply: sent<Tombstone>("Tombstone", { at: time, lastNumber: count }),
    handle: ({ params, query }, { whetstone }) => whetstone.prompts.delete(params.name, query),
  }),
] as const;
