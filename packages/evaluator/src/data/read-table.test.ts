import { readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { limits } from "@x/core";
import { expect, test } from "vitest";
import { publicData, tempFolder } from "../../../../tooling/testing/files.js";
import { readTable } from "./read-table.js";

const csv = "text,expected\nCafé,a\n";
const line = '{"text": "Café", "expected": "a"}';
const valuesIn = async (path: string) => (await readTable(path)).records.map((record) => record.values);

test.each([
  ["bom.csv", `\ufeff${csv}`],
  ["utf-16.CSV", Buffer.from(`\ufeff${csv}`, "utf16le")],
  ["windows.csv", Buffer.from(csv, "latin1")],
  ["fenced.csv", `\`\`\`csv\n${csv}\`\`\`\n`],
  ["a.tsv", csv.replaceAll(",", "\t")],
  ["a.json", `\ufeff[${line}]`],
  ["a.jsonl", line],
  ["a.ndjson", `${line}\n`],
])("reads %s", async (name, content) => {
  expect(await valuesIn(join(tempFolder({ [name]: content }), name))).toEqual([{ text: "Café", expected: "a" }]);
});

test.each([
  ["absent.csv", "FILE_UNREADABLE", "There is no such file."],
  ["folder", "FILE_UNREADABLE", "This is a folder"],
  ["old.xls", "FILE_UNREADABLE", "The file's extension"],
  ["text.xlsx", "FILE_UNREADABLE", "This is not an XLSX workbook"],
  ["empty.xlsx", "INVALID_DATA", "The file is empty."],
  ["blank.json", "INVALID_DATA", "The file is empty."],
  ["commas.csv", "INVALID_DATA", "The file is empty."],
])("refuses %s", async (name, code, problem) => {
  const files = { "folder/a.csv": csv, "old.xls": csv, "text.xlsx": csv };
  const path = join(tempFolder({ ...files, "empty.xlsx": "", "blank.json": " \n", "commas.csv": ",,\n,,\n" }), name);
  await expect(readTable(path)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(`${path}: ${problem}`),
  });
});

test("a file past the size limit is refused", async () => {
  const path = join(tempFolder({ "big.csv": csv }), "big.csv");
  truncateSync(path, limits.dataFileBytes + 1);
  await expect(readTable(path)).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
});

test("reads csv-spectrum as its authors do", async (context) => {
  const folder = publicData(context, "csv-spectrum");
  const names = readdirSync(join(folder, "csvs"));
  expect(names.length).toBeGreaterThan(10);
  for (const name of names) {
    const expected = JSON.parse(readFileSync(join(folder, "json", name.replace(".csv", ".json")), "utf8"));
    expect(await valuesIn(join(folder, "csvs", name)), name).toEqual(expected);
  }
});

test("reads all rows and labels of Banking77", async (context) => {
  const folder = publicData(context, "banking77");
  const rows = await valuesIn(join(folder, "train.csv"));
  const labels = JSON.parse(readFileSync(join(folder, "categories.json"), "utf8"));
  expect(rows).toHaveLength(10_003);
  expect(new Set(rows.map((row) => row.category))).toEqual(new Set(labels));
});

test("reads a BIG-Bench Hard task", async (context) => {
  const table = await readTable(publicData(context, "bbh/bbh/navigate.json"));
  expect([table.columns, table.records.length]).toEqual([["input", "target"], 250]);
});
