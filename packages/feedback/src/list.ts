import type { Page, PageOptions } from "@x/core";
import { fromBase64, limits, type RecordPage, type SealedRecord, toBase64Url, WhetstoneError } from "@x/core";
import * as z from "zod";
import { key, time } from "./check.js";
import { verified } from "./checksum.js";

export const pageOptions = { limit: z.int().min(1).max(limits.pageRecords).optional(), cursor: z.string().optional() };

/** A cursor holds a position, not a count: a deep page costs what the first does, and new records shift nothing. */
export async function readPage<T extends SealedRecord>(
  read: (page: RecordPage) => Promise<T[]>,
  { limit = 50, cursor }: PageOptions,
): Promise<Page<T>> {
  const found = await read({ limit: limit + 1, after: cursor === undefined ? undefined : positionOf(cursor) });
  const items = verified(found.slice(0, limit));
  const last = found.length > limit && items.at(-1);
  return last ? { items, next: toBase64Url(JSON.stringify([last.at, last.id])) } : { items };
}

const position = z.tuple([time, key]);

function positionOf(cursor: string): RecordPage["after"] {
  try {
    const [at, id] = position.parse(JSON.parse(fromBase64(cursor)));
    return { at, id };
  } catch (cause) {
    throw new WhetstoneError("INVALID_ARGUMENT", "This is not a cursor.", {
      place: { field: "cursor" },
      hint: 'Give the "next" of the page before, whole.',
      cause,
    });
  }
}
