import type { Whetstone } from "@x/integration";
import * as z from "zod";
import { route } from "../route.js";
import { count, key, named, pageOf, paging, text, toPage } from "../schemas/common.js";
import { labelMove, move, versionGiven, versionRef, versionText } from "../schemas/versions.js";

const labelled = named.extend({ label: key });
const reason = text.optional();

async function idOf<Absent>({ prompts }: Whetstone, name: string, given: number | string | Absent) {
  if (typeof given !== "number" && typeof given !== "string") return given;
  return (await prompts.get(versionRef(name, given))).id;
}

export const labelRoutes = [
  route({
    id: "setLabel",
    summary: "Point a label at a version",
    method: "PUT",
    path: "/v1/prompts/{name}/labels/{label}",
    scope: "admin",
    params: labelled,
    body: z.strictObject({
      version: versionGiven,
      expected: versionGiven.nullish().describe("Where the label must be now; null if it must not exist."),
      reason,
    }),
    reply: labelMove,
    async handle({ params: { name, label }, body, caller }, { whetstone }) {
      const id = await idOf<never>(whetstone, name, body.version);
      const expected = await idOf(whetstone, name, body.expected);
      return whetstone.promote(`${name}@${id}`, { label, expected, reason: body.reason, author: caller.key?.name });
    },
  }),
  route({
    id: "removeLabel",
    summary: "Remove a label",
    method: "DELETE",
    path: "/v1/prompts/{name}/labels/{label}",
    scope: "admin",
    params: labelled,
    query: z.strictObject({ expected: versionText.optional(), reason }),
    reply: labelMove,
    async handle({ params: { name, label }, query, caller }, { whetstone }) {
      const expected = await idOf(whetstone, name, query.expected);
      const options = { expected, reason: query.reason, author: caller.key?.name };
      return whetstone.forServer.afterMove(await whetstone.prompts.removeLabel(name, label, options));
    },
  }),
  route({
    id: "rollBackLabel",
    summary: "Move a label back to where it was before, or to a given version",
    method: "POST",
    path: "/v1/prompts/{name}/labels/{label}/rollback",
    scope: "admin",
    params: labelled,
    body: z.strictObject({ to: versionGiven.optional(), expected: versionGiven.optional(), reason }).optional(),
    reply: labelMove,
    async handle({ params: { name, label }, body, caller }, { whetstone }) {
      const to = await idOf(whetstone, name, body?.to);
      const expected = await idOf(whetstone, name, body?.expected);
      return whetstone.rollback(name, { label, to, expected, reason: body?.reason, author: caller.key?.name });
    },
  }),
  route({
    id: "listMoves",
    summary: "List the moves of a prompt's labels and branches, newest first",
    method: "GET",
    path: "/v1/prompts/{name}/moves",
    scope: "read",
    params: named,
    query: z.strictObject({ ...paging, cursor: count.min(1).optional(), label: key.optional() }),
    reply: pageOf(move),
    async handle({ params, query: { label, limit, cursor } }, { whetstone }) {
      // The cursor counts the moves that are left, so that new ones shift nothing.
      const left = (await whetstone.prompts.history(params.name, label)).slice(-(cursor ?? Infinity));
      return toPage(left, limit, () => left.length - limit);
    },
  }),
] as const;
