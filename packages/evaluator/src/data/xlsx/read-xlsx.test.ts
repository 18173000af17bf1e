import { limits } from "@x/core";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { readXlsx } from "./read-xlsx.js";

function workbook(sheets: Record<string, string>, properties = ""): Uint8Array {
  const names = Object.keys(sheets);
  const link = (kind: string, target: string) => `<Relationship Id="${target}" Type="x/${kind}" Target="${target}"/>`;
  const sheetLinks = names.map((name) => link("worksheet", `${name}.xml`)).join("");
  const sheetTags = names.map((name) => `<sheet name="${name}" r:id="${name}.xml"/>`).join("");
  const styles = [0, 10, 14, 164].map((id) => `<xf numFmtId="${id}"/>`).join("");
  const parts = {
    "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": `<r>${sheetLinks}${link("styles", "/xl/s.xml")}${link("sharedStrings", "t.xml")}</r>`,
    "xl/workbook.xml": `<workbook>${properties}<sheets>${sheetTags}</sheets></workbook>`,
    "xl/s.xml": `<s><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs>${styles}</cellXfs></s>`,
    "xl/t.xml": "<sst><si><r><t>R&amp;D </t></r><r><t>東京_x000D_</t></r><rPh><t>トウキョウ</t></rPh></si></sst>",
    ...Object.fromEntries(names.map((name) => [`xl/${name}.xml`, sheets[name] ?? ""])),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])), { level: 0 });
}
const cell = (text: string) => (text.startsWith("<") ? text : `<c t="inlineStr"><is><t>${text}</t></is></c>`);
const sheet = (rows: string[][], after = "") =>
  `<x:worksheet>${rows.map((row) => `<row>${row.map(cell).join("")}</row>`).join("")}${after}</x:worksheet>`;
const read = (bytes: Uint8Array) => readXlsx(bytes, "a.xlsx", ["text", "expected"]);

test.each([
  ['<c t="s"><v>0</v></c>', "R&D 東京\r"],
  ['<c s="1"><v>0.256</v></c>', "25.60%"],
  ['<c s="2"><v>45323</v></c>', "2024-02-01"],
  ['<c s="3"><v>123</v></c>', "00123"],
  ["<c><v>0.30000000000000004</v></c>", "0.3"],
  ["<c><v>12345678901234567890</v></c>", "12345678901234567890"],
  ['<c t="b"><v>0</v></c>', "FALSE"],
  ['<c t="str"><f>A1</f><v>done</v></c>', "done"],
])("%s reads as %j", (xml, text) => {
  expect(read(workbook({ A: sheet([["text"], [xml]]) })).records[0]?.values).toEqual({ text });
});

test("dates may count from 1904", () => {
  const bytes = workbook({ A: sheet([["text"], ['<c s="2"><v>43861</v></c>']]) }, '<workbookPr date1904="1"/>');
  expect(read(bytes).records[0]?.values).toEqual({ text: "2024-02-01" });
});

test("the sheet with the columns is read, and all that is passed over is said", () => {
  const rows = [["Title"], [], ["Text", "Expected"], ["a", '<c t="e"><v>#N/A</v></c>'], ["b", "<c><f>1+1</f></c>"]];
  const table = read(workbook({ Notes: sheet([["text"], ["x"]]), Data: sheet(rows) }));
  expect(table.records).toEqual([
    { values: { Text: "a", Expected: "#N/A" }, place: { file: "a.xlsx", row: 4 } },
    { values: { Text: "b", Expected: "" }, place: { file: "a.xlsx", row: 5 } },
  ]);
  expect(table.warnings).toEqual([
    'a.xlsx: Read the sheet "Data" and passed over "Notes".',
    'a.xlsx, row 1: Passed over "Title", above the header.',
    expect.stringContaining("row 4: Cells that show a formula's error"),
    expect.stringContaining("row 5: Formulas with no saved result"),
  ]);
});

test("a cell merged downwards fills its rows, and cells keep their columns", () => {
  const rows = [["text", "expected"], ["a", "yes"], ["b"], ['<c r="B4"><v>1</v></c>']];
  const { records } = read(workbook({ A: sheet(rows, '<mergeCell ref="B2:B3"/>') }));
  expect(records.map(({ values }) => `${values.text}:${values.expected}`)).toEqual(["a:yes", "b:yes", ":1"]);
});

test("a sheet that is cut off is refused, not read in part", () => {
  expect(() => read(workbook({ A: sheet([["text"], ["a"], ["b"]]).slice(0, -30) }))).toThrow("damaged");
});

test("an archive is refused by the size that it would unpack to", () => {
  const bytes = Buffer.from(workbook({ A: sheet([["text"], ["a"]]) }));
  // The size stands 24 bytes into the last entry of the archive's directory.
  bytes.writeUInt32LE(limits.dataFileBytes + 1, bytes.lastIndexOf("PK\x01\x02") + 24);
  expect(() => read(bytes)).toThrow(expect.objectContaining({ code: "LIMIT_EXCEEDED" }));
});
