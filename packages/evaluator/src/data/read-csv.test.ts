import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readCsv } from "./read-csv.js";

const wanted = ["text", "expected"];
const read = (text: string, columns = wanted) => readCsv(text, "a.csv", columns);
const valuesOf = (text: string, columns = wanted) => read(text, columns).records.map((record) => record.values);

describe.each([[wanted], [[]]])("looking for %j", (columns) => {
  test.each([
    ["commas", 'text,expected\n"Hi, you",a\nBye,b\n'],
    ["semicolons", "text;expected\nHi, you;a\nBye;b"],
    ["tabs", "text\texpected\nHi, you\ta\nBye\tb"],
    ["pipes", "text|expected\nHi, you|a\nBye|b"],
    ["a sep= line", "sep=^\r\ntext^expected\r\nHi, you^a\r\nBye^b"],
    ["mixed line ends", 'text,expected\r"Hi, you",a\r\nBye,b\n'],
    ["blank rows", '\n,\ntext,expected\n\n"Hi, you",a\n , \n,,,\nBye,b\n\n'],
    ["a title", "Tickets, March\n\ntext;expected\nHi, you;a\nBye;b"],
    ["a padded title", 'Tickets,\ntext,expected\n"Hi, you",a\nBye,b'],
    ["a title spelled like a column", 'Text\ntext,expected\n"Hi, you",a\nBye,b'],
    ["trailing empty columns", 'text,expected,,\n"Hi, you",a,,\nBye,b'],
    ["a padded header", ' text , expected \n"Hi, you",a\nBye,b'],
    ["a space after each comma", 'text, expected\n"Hi, you", "a"\nBye, b'],
    ["a space after each comma but before a quote", 'text, expected\n"Hi, you","a"\nBye, b'],
  ])("a file with %s reads like the clean one", (_, text) => {
    expect(valuesOf(text, columns)).toEqual([
      { text: "Hi, you", expected: "a" },
      { text: "Bye", expected: "b" },
    ]);
  });

  test("commas in a file of one column are text", () => {
    const texts = valuesOf('text\nHi, you\n"Yes, sir"\nWell; no, thanks', columns).map(({ text }) => text);
    expect(texts).toEqual(["Hi, you", "Yes, sir", "Well; no, thanks"]);
    expect(read("text\nHi, you\nYes, sir", columns).columns).toEqual(["text"]);
  });
});

test("cells stay untouched, stray quotes included", () => {
  expect(valuesOf('text,expected\n a 5" nail ,007\n"Hi" she said,=1+1')).toEqual([
    { text: ' a 5" nail ', expected: "007" },
    { text: '"Hi" she said', expected: "=1+1" },
  ]);
});

test("any quoted cells come back as they were", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'aé,;|\t" \r\n') });
  const rows = fc.array(fc.record({ text: cell, expected: cell.map((text) => `${text}x`) }), { minLength: 1 });
  const quote = (text: string) => `"${text.replaceAll('"', '""')}"`;
  fc.assert(
    fc.property(rows, fc.constantFrom(",", ";", "\t", "|"), (given, delimiter) => {
      const lines = [wanted, ...given.map((row) => [row.text, row.expected])];
      expect(valuesOf(lines.map((line) => line.map(quote).join(delimiter)).join("\r\n"))).toEqual(given);
    }),
  );
});

test("a row's place is the line on which it starts", () => {
  const { records } = read('sep=,\r\nTitle\r\ntext,expected\r\n"a\r\nb",1\r\n\r\nc,2');
  expect(records.map(({ place }) => place)).toEqual([4, 7].map((line) => ({ file: "a.csv", line })));
});

test("what is passed over or doubtful is said", () => {
  expect(read("Exported,today,Ann\n,text,expected\n0,Hi,1\n1,Total,1").warnings).toEqual([
    'a.csv, line 1: Passed over "Exported", "today", "Ann", above the header.',
    "a.csv, line 3: Passed over column 1, which has no name in the header.",
    "a.csv, line 4: This looks like a row of totals. Remove it if it is no example.",
  ]);
});

test("a row of totals that could be no example is passed over", () => {
  const { records, warnings } = read("id,text,expected,cost\n1,Hi,a,2\nTotal,,,2");
  expect([records.length, warnings]).toEqual([1, ["a.csv, line 3: Passed over a row of totals."]]);
  expect(valuesOf("text,expected,note\nSum,1,\nTotal,2,")).toHaveLength(2);
});

test("promptfoo's columns are known in any case", () => {
  expect(read("Text,__EXPECTED1,__Metadata:Team\na,b,c").columns).toEqual(["Text", "__expected1", "__metadata:Team"]);
});

test("a label spelled like a missing column is no header", () => {
  expect(read("message,kind\nWhy?,question\nHi,greeting", ["question"]).columns).toEqual(["message", "kind"]);
});

test("__proto__ is just a column", () => {
  expect(valuesOf("__proto__,text\na,b").map(Object.entries)).toEqual([
    Object.entries({ ["__proto__"]: "a", text: "b" }),
  ]);
});

test.each([
  ["text,expected\na,1\nb", "line 3: This row has 1 cell, but the header has 2."],
  ["text,expected\na, b,1", "line 2: This row has 3 cells, but the header has 2."],
  ['text,expected\na,1\n\n"b,2\nc,3', "line 4: A quote opens"],
  ['text,expected\n"a,1\nb,2\n"c",3', "line 2: A quote opens"],
  ['"text,expected\na,1', "line 1: A quote opens"],
  ["text,expected,text \na,1,b", 'line 1: Two columns are named "text".'],
  ["text,expected\na,1\ntext,expected\nb,2", "line 3: This row repeats the header."],
  ["\ntext,expected\n,\n", "line 2: There is a header, but no row"],
])("%j is refused", (text, message) => {
  expect(() => read(text)).toThrow(`a.csv, ${message}`);
});
