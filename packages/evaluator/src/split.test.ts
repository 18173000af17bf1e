import fc from "fast-check";
import { expect, test } from "vitest";
import { tableOf } from "./data/table.js";
import { type Row, rowsOf } from "./row.js";
import { splitRows } from "./split.js";

const rows = (texts: string[], group?: (at: number) => number) =>
  rowsOf(tableOf(texts.map((text, at) => ({ text, expected: "a", user: group?.(at) }))), {
    variables: ["text"],
    group: group && "user",
  });
const numbered = (count: number, from = 0) => Array.from({ length: count }, (_, at) => `row ${from + at}`);
const sides = (all: Row[]) =>
  Object.entries(splitRows(all)).flatMap(([side, part]) => part.map((row: Row) => ({ side, row })));

test("splits about 40/20/40", () => {
  const { train, validation, holdout } = splitRows(rows(numbered(5000)));
  expect([train, validation, holdout].map((part) => Math.round(part.length / 250) * 5)).toEqual([40, 20, 40]);
});

test("new rows and a new order move no row", () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(), { minLength: 1 }), fc.array(fc.nat()), (old, added) => {
      const places = (ids: number[]) => sides(rows(ids.map(String))).map(({ side, row }) => `${side} ${row.key}`);
      expect(places([...added, ...old.toReversed()])).toEqual(expect.arrayContaining(places(old)));
    }),
  );
});

test("duplicates in another case, spacing or punctuation stay together", () => {
  const all = rows(numbered(100).flatMap((text) => [text, ` ${text.toUpperCase()}  ?`]));
  expect(new Set(sides(all).map(({ side, row }) => side + row.key)).size).toBe(100);
});

test("a group stays together", () => {
  expect(new Set(sides(rows(numbered(300), (at) => at % 30)).map(({ side, row }) => side + row.group)).size).toBe(30);
});

test("an input that sits in many groups is kept from the search once the holdout has it", () => {
  const split = splitRows(rows(Array(50).fill("same"), (at) => at));
  expect([...split.train, ...split.validation]).toEqual([]);
  expect(split.holdout.length + split.leftOut.length).toBe(50);
});

test("a given holdout may not hold a copy of a row; a rare twin is left out of the search", () => {
  const [data, fresh] = [rows(numbered(100)), numbered(100, 100)];
  expect(() => splitRows(data, { holdout: rows([...fresh, "row 7"]) })).toThrow(/row 101: .* row 8\./);
  expect(() => splitRows(data, { holdout: rows(numbered(50).map((text) => `${text}!`)) })).toThrow(/shares 50/);
  const split = splitRows(data, { holdout: rows([...fresh, "Row 7!"]) });
  expect(split.leftOut.map((row) => row.input.text)).toEqual(["row 7"]);
  expect(split.train.length + split.validation.length).toBe(99);
});
