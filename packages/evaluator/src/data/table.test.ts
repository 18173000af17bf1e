import { limits } from "@x/core";
import { expect, test } from "vitest";
import { findColumn, tableOf } from "./table.js";

test("a table of objects has all their keys, and numbers its rows from 1", () => {
  expect(tableOf([{ a: 1 }, { b: [2], a: 3 }])).toEqual({
    columns: ["a", "b"],
    records: [
      { values: { a: 1 }, place: { row: 1 } },
      { values: { a: 3, b: [2] }, place: { row: 2 } },
    ],
    warnings: [],
  });
});

test.each([
  [[], "There are no rows."],
  [[{ a: 1 }, null], "row 2: A row must be an object, not null."],
  [{ a: 1 }, "must be a list of objects"],
  [new Array(limits.dataRows + 1), "more than 1,000,000 rows"],
])("bad records %#", (records, message) => {
  expect(() => tableOf(records as never)).toThrow(message);
});

test.each([
  ["expected", " Expected\u00a0"],
  ["user_name", "User Name"],
  ["user name", "user-name"],
  ["caf\u00e9", "CAFE\u0301"],
  ["straße", "STRASSE"],
])("%j finds the column %j", (name, column) => {
  expect(findColumn({ columns: ["other", column] }, name)).toBe(column);
});

test("an exact name wins, a loose one must fit just one column", () => {
  const table = { file: "a.csv", columns: ["Text", "text"] };
  expect(findColumn(table, "text")).toBe("text");
  expect(findColumn(table, "texts")).toBeUndefined();
  expect(() => findColumn(table, "TEXT")).toThrow('a.csv: "TEXT" could mean any of the columns "Text", "text".');
});
