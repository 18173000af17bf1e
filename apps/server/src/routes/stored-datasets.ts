import { asText, canonicalJson, WhetstoneError } from "@x/core";
import type { Whetstone } from "@x/integration";
import * as z from "zod";
import { route } from "../route.js";
import { count, fields, key, pageOf, paging, text, time, toPage } from "../schemas/common.js";

const named = z.object({ name: key.describe("A dataset's name. To read an earlier version, name@number.") });
const oneRow = named.extend({ row: z.coerce.number().int().min(1) });
const seen = count.min(1).describe("The version that you saw. It fails if the row has changed since.");
const version = z.object({ version: count });
const row = z.object({ row: count, values: fields });

async function rowsAt({ datasets }: Whetstone, ref: string) {
  return (await datasets.get(ref)).records.map(({ place, values }) => ({ row: place.row ?? 0, values }));
}

async function requireUnchanged(whetstone: Whetstone, { name, row }: z.infer<typeof oneRow>, since: number) {
  const at = async (ref: string) =>
    canonicalJson((await rowsAt(whetstone, ref)).find((each) => each.row === row) ?? null);
  if ((await at(`${name}@${since}`)) === (await at(name))) return;
  throw new WhetstoneError("CONFLICT", `Somebody has changed row ${row} meanwhile, so nothing was saved.`, {
    hint: "Go back to see it as it is now.",
  });
}

export const storedDatasetRoutes = [
  route({
    id: "listDatasets",
    summary: "List the stored datasets, the most recently changed first",
    method: "GET",
    path: "/v1/datasets",
    scope: "admin",
    reply: pageOf(
      z.object({
        name: z.string(),
        version: count,
        inputs: z.array(z.string()).readonly(),
        versions: z.array(z.object({ version: count, at: time, change: z.string() })).readonly(),
      }),
    ),
    handle: async (_, { whetstone }) => ({ items: await whetstone.datasets.list() }),
  }),
  route({
    id: "listDatasetRows",
    summary: "List the rows of a dataset, or of name@version",
    method: "GET",
    path: "/v1/datasets/{name}/rows",
    scope: "admin",
    params: named,
    query: z.strictObject({ ...paging, cursor: count.optional(), search: text.optional() }),
    reply: pageOf(row),
    async handle({ params, query: { limit, cursor = 0, search = "" } }, { whetstone }) {
      const wanted = search.trim().toLowerCase();
      const has = (value: unknown) => asText(value).toLowerCase().includes(wanted);
      const found = (await rowsAt(whetstone, params.name)).filter(
        (each) => each.row > cursor && Object.values(each.values).some(has),
      );
      return toPage(found, limit, (last) => last.row);
    },
  }),
  route({
    id: "addDatasetRows",
    summary: "Add the rows that are new to a dataset, and make it if there is none",
    method: "POST",
    path: "/v1/datasets/{name}/rows",
    scope: "admin",
    params: named,
    body: z.strictObject({ records: z.array(fields).min(1), expected: key.optional() }),
    reply: version.extend({ added: count }),
    async handle({ params, body: { records, expected } }, { whetstone }) {
      const { version, added } = await whetstone.datasets.add(params.name, records, { expected });
      return { version, added };
    },
  }),
  route({
    id: "correctDatasetRow",
    summary: "Give a row's cells new values",
    method: "PATCH",
    path: "/v1/datasets/{name}/rows/{row}",
    scope: "admin",
    params: oneRow,
    body: z.strictObject({ cells: fields, seen }),
    reply: version,
    async handle({ params, body }, { whetstone }) {
      await requireUnchanged(whetstone, params, body.seen);
      return { version: await whetstone.datasets.correct(params.name, params.row, body.cells) };
    },
  }),
  route({
    id: "removeDatasetRow",
    summary: "Remove a row; earlier versions keep it",
    method: "DELETE",
    path: "/v1/datasets/{name}/rows/{row}",
    scope: "admin",
    params: oneRow,
    query: z.strictObject({ seen }),
    reply: version,
    async handle({ params, query }, { whetstone }) {
      await requireUnchanged(whetstone, params, query.seen);
      return { version: await whetstone.datasets.remove(params.name, [params.row]) };
    },
  }),
  route({
    id: "listSuspectRows",
    summary: "List up to 100 rows whose answers may be wrong, the most doubtful first",
    method: "GET",
    path: "/v1/datasets/{name}/suspects",
    scope: "admin",
    params: named,
    reply: pageOf(row.extend({ doubt: z.string() })),
    async handle({ params: { name } }, { whetstone }) {
      const { conflicts, typos, suspects } = await whetstone.datasets.check(`dataset:${name}`);
      const doubts = [
        ...conflicts.flatMap((rows) =>
          rows.map((row) => ({ row, doubt: "Another row has the same input and a different answer." })),
        ),
        ...typos.flatMap(({ rows, meant }) =>
          rows.map((row) => ({ row, doubt: `It may be a typo of “${meant.label}”.` })),
        ),
        ...suspects.map(({ row, suggested }) => ({ row, doubt: `It reads like the rows labelled “${suggested}”.` })),
      ];
      const listed = new Set<unknown>();
      const items = doubts.filter(({ row }) => !listed.has(row) && listed.add(row)).slice(0, 100);
      return { items: items.map(({ row, doubt }) => ({ row: row.place.row ?? 0, values: row.columns, doubt })) };
    },
  }),
] as const;
