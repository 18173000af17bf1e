import { WhetstoneError } from "@x/core";
import { feedbackIdOf } from "@x/feedback";
import type { Records, RunsContext } from "./context.js";
import { openRuns } from "./lapse.js";
import { kinds } from "./record.js";

type Part = "data" | "holdout";

/** A page is also what one worker takes of a run that is spread. */
const inputPageRows = 128;
export const pagesFor = (records: Records = []) => Math.ceil(records.length / inputPageRows);

export async function writeInput(context: RunsContext, run: string, part: Part, records: Records = []): Promise<void> {
  for (let page = 0; page < pagesFor(records); page++) {
    const body = records.slice(page * inputPageRows, (page + 1) * inputPageRows);
    const named = body.flatMap((record) => feedbackIdOf(record) || []);
    // A row whose feedback this store lacks is the run's to warn of. As a source it would void the page.
    const sources = await context.storedFeedback(named);
    const id = `${run}:${part}:${page}`;
    await context.store.documents.write([{ kind: kinds.input, id, group: run, at: context.now(), body, sources }]);
  }
}

export async function readInputPage({ store }: RunsContext, run: string, part: Part, page: number): Promise<Records> {
  const found = await store.documents.get<Records>(kinds.input, `${run}:${part}:${page}`);
  if (found) return found.body;
  throw new WhetstoneError("NOT_FOUND", "Feedback among the run's rows was erased while it waited.", {
    hint: "Start it again.",
  });
}

export async function readInput(context: RunsContext, run: string, part: Part, pages: number): Promise<Records> {
  const records: Records[] = [];
  for (let page = 0; page < pages; page++) records.push(await readInputPage(context, run, part, page));
  return records.flat();
}

export async function removeInput({ store }: RunsContext, run: string): Promise<void> {
  await store.documents.remove({ kind: kinds.input, group: run });
}

/** Rows are stored before their run, so a process that fails in between leaves some that no run will remove. */
export async function removeStrayInput(context: RunsContext): Promise<void> {
  const hourAgo = context.now() - 3_600_000;
  const [oldest] = await openRuns(context);
  await context.store.documents.remove({ kind: kinds.input, until: Math.min(hourAgo, oldest?.createdAt ?? hourAgo) });
}
