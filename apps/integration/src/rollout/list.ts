import type { Rollout, RolloutState } from "@x/core";
import type { Page } from "@x/feedback";
import * as z from "zod";
import type { Context } from "../context.js";
import { type ListOptions, listPage } from "../paging.js";
import { parsed } from "../parsed.js";
import { rolloutKind, type Stored } from "./stored.js";

export interface RolloutQuery extends ListOptions {
  readonly state?: RolloutState;
}

const schema = z.looseObject({
  state: z.enum(["proposed", "running", "promoted", "rolled-back", "inconclusive", "stopped"]).optional(),
});

export async function listRollouts(context: Context, query: RolloutQuery = {}): Promise<Page<Rollout>> {
  const { state, ...options } = parsed(schema, query);
  const page = await listPage<Stored>(
    context,
    rolloutKind,
    options,
    state && (({ rollout }) => rollout.state === state),
  );
  return { ...page, items: page.items.map(({ rollout }) => rollout) };
}
