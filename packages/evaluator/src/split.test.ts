import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { madeUpTickets } from "../../../tooling/testing/copies.js";
import { tableOf } from "./data/table.js";
import { type Row, rowsOf, unitOf } from "./row.js";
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

describe("near copies", () => {
  const tickets = madeUpTickets(600);
  const thrice = rows(tickets.flatMap((text) => [text, `Re: ${text}`, `Fwd: ${text}`]));
  const ticketsIn = (part: readonly Row[]) => new Set(part.map((row) => String(row.input.text).replace(/^\w+: /, "")));

  test("lie in one part, where their original would lie alone, and are one unit", () => {
    const [split, plain] = [splitRows(thrice), splitRows(rows(tickets))];
    for (const part of ["train", "validation", "holdout"] as const) {
      expect(ticketsIn(split[part])).toEqual(ticketsIn(plain[part]));
      expect(new Set(split[part].map(unitOf)).size).toBe(plain[part].length);
    }
  });

  test("never move a row between the holdout and the search", () => {
    const isHeld = (row: Row) => splitRows([row]).holdout.length === 1;
    const { train, validation, holdout } = splitRows(thrice);
    expect([...train, ...validation].filter(isHeld)).toEqual([]);
    expect(holdout.filter((row) => !isHeld(row))).toEqual([]);
  });

  test("of a holdout row are kept from the search, in another group or beside a given holdout", () => {
    const replies = tickets.map((text) => `Re: ${text}`);
    const grouped = splitRows(rows([...tickets, ...replies], (at) => Math.floor(at / 7)));
    const held = ticketsIn(grouped.holdout);
    expect([...ticketsIn([...grouped.train, ...grouped.validation])].filter((text) => held.has(text))).toEqual([]);

    const given = splitRows(rows(tickets), { holdout: rows(replies.slice(0, 50)) });
    expect([given.holdout.length, ticketsIn(given.leftOut)]).toEqual([50, new Set(tickets.slice(0, 50))]);
  });
});
