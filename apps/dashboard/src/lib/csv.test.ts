import { expect, test } from "vitest";
import { csvLine } from "./csv.js";

test.each(["=A1", "+1", "-1+2", "@SUM(1)", "\t1", "\r1", " \n=A1", "＝A1"])("%j is no formula", (text) => {
  expect(csvLine([text])).toBe(`"'${text}"\r\n`);
});

test("numbers stay numbers, and no text can start a cell of its own", () => {
  expect(csvLine([-1, "-2.5", undefined, 'a",=1'])).toBe('-1,"-2.5",,"a"",=1"\r\n');
});
