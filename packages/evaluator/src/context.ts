import { asText, type Variables } from "@x/core";
import { columnKey, isObject } from "./data/table.js";
import { structureOf } from "./scorers/json-value.js";

/** What data files call the retrieved text. */
export const isContextColumn = (name: string) => /^(retriev(ed|al)_)?contexts?$/.test(columnKey(name));

export function contextIn(columns: Variables): string[] | undefined {
  // This runs for every row, and most have no such column.
  const column = Object.keys(columns).find((name) => /context/i.test(name) && isContextColumn(name));
  return column === undefined ? undefined : chunksOf(columns[column]);
}

/** A text is one chunk. A list, or its JSON, has one in each item, which may be an object with the text in it. */
export function chunksOf(value: unknown): string[] {
  const list = typeof value === "string" && value.startsWith("[") ? (structureOf(value) ?? value) : value;
  return [list ?? []]
    .flat()
    .map((item) =>
      asText(
        (isObject(item) ? (item.text ?? item.content ?? item.pageContent ?? item.page_content) : undefined) ??
          item ??
          "",
      ),
    )
    .filter((text) => text.trim() !== "");
}
