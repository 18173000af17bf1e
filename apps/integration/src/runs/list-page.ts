import { limits } from "@x/core";
import type { Page, PageOptions } from "@x/feedback";
import * as z from "zod";
import type { Context } from "../context.js";
import { parsed } from "../rollout/options.js";

const query = z.strictObject({
  name: z
    .string()
    .max(limits.nameLength)
    .regex(/^[^\p{Cc}\p{Cs}]+$/u, "This is no prompt's name")
    .optional(),
  limit: z.int().min(1).max(limits.pageRecords).default(50),
  cursor: z
    .string()
    .regex(/^\d{1,16}\.[\w-]{1,64}$/, 'Give the "next" of the page before')
    .optional(),
});

/** The documents of a kind, or those of one prompt, the newest first. */
export async function listPage<Body>(
  { store }: Context,
  kind: string,
  options: { readonly name?: string } & PageOptions = {},
): Promise<Page<Body>> {
  const { name, limit, cursor } = parsed(query, options);
  const [at, id] = cursor?.split(".") ?? [];
  const after = id === undefined ? undefined : { at: Number(at), id };
  const found = await store.documents.list<Body>({ kind, group: name?.normalize("NFC"), limit: limit + 1, after });
  const items = found.slice(0, limit).map(({ body }) => body);
  const last = found.length > limit && found[limit - 1];
  return last ? { items, next: `${last.at}.${last.id}` } : { items };
}
