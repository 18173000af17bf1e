import { limits, type Rollout, type RolloutState, type StoredDocument } from "@x/core";
import type { Page, PageOptions } from "@x/feedback";
import * as z from "zod";
import type { Context } from "../context.js";
import { parsed } from "./options.js";
import { load, pagesOf, rolloutKind, type Stored } from "./stored.js";

export interface RolloutQuery extends PageOptions {
  readonly name?: string;
  readonly state?: RolloutState;
}

const schema = z.strictObject({
  name: z.string().optional(),
  state: z.enum(["proposed", "running", "promoted", "rolled-back", "inconclusive", "stopped"]).optional(),
  limit: z.int().min(1).max(limits.pageRecords).default(50),
  cursor: z
    .string()
    .regex(/^\d{1,15}-[\da-f]+$/, 'This is not the "next" of a page')
    .optional(),
});

/** As of its last check. */
export async function getRollout(context: Context, id: string): Promise<Rollout> {
  return (await load(context, id)).rollout;
}

export async function listRollouts({ store }: Context, query: RolloutQuery = {}): Promise<Page<Rollout>> {
  const { name, state, limit, cursor } = parsed(schema, query);
  const [at, id] = cursor?.split("-") ?? [];
  const after = id === undefined ? undefined : { at: Number(at), id };
  const items: Rollout[] = [];
  const read = (page: { limit: number }) =>
    store.documents.list<Stored>({ kind: rolloutKind, group: name?.normalize(), ...page });
  for await (const page of pagesOf<StoredDocument<Stored>>(read, { after, limit: state ? 100 : limit + 1 })) {
    for (const { body } of page) {
      if (state && body.rollout.state !== state) continue;
      const last = items[limit - 1];
      if (last) return { items, next: `${last.createdAt}-${last.id}` };
      items.push(body.rollout);
    }
  }
  return { items };
}
