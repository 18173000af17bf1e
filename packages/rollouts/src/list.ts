import type { Page, Rollout, RolloutState } from "@x/core";
import { type ListOptions, listPage, parsed } from "@x/core";
import * as z from "zod";
import type { RolloutContext } from "./context.js";
import { rolloutKind, type Stored } from "./stored.js";

export interface RolloutQuery extends ListOptions {
  readonly state?: RolloutState;
}

const schema = z.looseObject({
  state: z.enum(["proposed", "running", "promoted", "rolled-back", "inconclusive", "stopped"]).optional(),
});

export async function listRollouts(context: RolloutContext, query: RolloutQuery = {}): Promise<Page<Rollout>> {
  const { state, ...options } = parsed(schema, query);
  const page = await listPage<Stored>(
    context.store.documents,
    rolloutKind,
    options,
    state && (({ rollout }) => rollout.state === state),
  );
  return { ...page, items: page.items.map(({ rollout }) => rollout) };
}
