import * as z from "zod";
import { Refusal } from "../errors.js";
import { route } from "../route.js";
import { count, fields, key } from "../schemas/common.js";

export const datasetRoutes = [
  route({
    id: "parseDataset",
    summary: "Read the rows of a data file, for a run. Nothing is stored",
    method: "POST",
    path: "/v1/datasets/parse",
    scope: "admin",
    body: z.strictObject({
      name: key.describe("The file's name. Only its extension is used, to choose the format."),
      content: z.base64().describe("The file's bytes."),
      columns: z.array(key).max(1000).optional().describe("Names that help to find the header, delimiter and sheet."),
    }),
    reply: z.object({
      columns: z.array(z.string()),
      records: z.array(fields),
      lines: z.array(count).optional().describe("Where each record starts, in a format that has lines."),
      rows: z.array(count).optional().describe("The row of each record, in a workbook."),
      warnings: z.array(z.string()),
    }),
    async handle({ body: { name, content, columns } }, { limits, parseTable }) {
      const table = await parseTable(Buffer.from(content, "base64"), name, { columns }).catch((error) => {
        // Elsewhere this code means one of the server's own files.
        if (error?.code !== "FILE_UNREADABLE") throw error;
        throw new Refusal("INVALID_DATA", error.problem, { place: error.place, hint: error.hint });
      });
      let room = limits.bodyBytes;
      const records = table.records.map(({ values }) => {
        room -= Buffer.byteLength(JSON.stringify(values)) + 1;
        if (room >= 0) return values;
        throw new Refusal("LIMIT_EXCEEDED", `As JSON the rows pass the ${limits.bodyBytes} bytes of a request.`, {
          hint: "Use a sample of them, or the command line.",
        });
      });
      const lines = table.records.flatMap(({ place }) => place.line ?? []);
      const rows = table.records.flatMap(({ place }) => place.row ?? []);
      return {
        rows: /\.xlsx$/i.test(name) && rows.length === records.length ? rows : undefined,
        columns: [...table.columns],
        records,
        lines: lines.length === records.length ? lines : undefined,
        warnings: [...table.warnings],
      };
    },
  }),
] as const;
