// A JSON value as `fields` sees it. Each text is normalised once, however many others it is compared with.
import { isObject } from "../../data/table.js";
import { normalizeAnswer } from "../normalize.js";
import { lastNumeral } from "../numerals.js";
import { momentOf } from "./dates.js";

export interface Tree {
  readonly value: unknown;
  /** `null`, blank text, and a list or an object with nothing else in it all say that there is no value. */
  readonly isEmpty: boolean;
  readonly fields?: ReadonlyMap<string, Tree>;
  readonly items?: readonly Tree[];
  /** Of a single value: the normalised text, which for a date is the moment that it names. */
  readonly text?: string;
}

export const nothing: Tree = { value: undefined, isEmpty: true };

export function treeOf(value: unknown): Tree {
  if (Array.isArray(value)) {
    const items = value.map(treeOf).filter((item) => !item.isEmpty);
    return { value, items, isEmpty: items.length === 0 };
  }
  if (isObject(value)) {
    const fields = new Map(Object.entries(value).map(([key, field]) => [key, treeOf(field)]));
    return { value, fields, isEmpty: [...fields.values()].every((field) => field.isEmpty) };
  }
  const text = typeof value === "string" ? normalizeAnswer(value) : String(value ?? "");
  const moment = typeof value === "string" ? momentOf(text) : undefined;
  return { value, text: moment === undefined ? text : `\0${moment}`, isEmpty: text === "" };
}

/** An amount, perhaps with a currency or a percent sign. Leading zeros mark a code, such as `007`. */
const amount = /^(?:[a-z]{3} )?[-+]?\p{Sc}? ?-?(?!0\d)\d[\d.,' ]*(?:\p{Sc}|%| [a-z]{3})?$/u;

/** The number that a single value is, or that its text spells. */
export function numberIn({ value, text = "" }: Tree): number | undefined {
  if (typeof value === "number") return value;
  const numeral = amount.test(text) ? lastNumeral(text) : undefined;
  // Of "1 2" the last number is not the whole.
  const digitsOf = (written = "") => written.replace(/\D/g, "");
  return digitsOf(numeral?.text) === digitsOf(text) ? numeral?.value : undefined;
}
