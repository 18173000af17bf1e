import { complaintIn, type Store, type Version } from "@x/core";
import { type Collector, type Dataset, feedbackIdOf } from "@x/feedback";
import type { Registry } from "@x/versioning";
import { handledKind, marksOf, subjectOf, withinRulings } from "../review/marks.js";

/** The rows that feedback makes, less the complaints that a reviewer has dismissed. */
export async function datasetOf(
  context: { readonly records: Collector; readonly store: Pick<Store, "documents"> },
  options: Parameters<Collector["dataset"]>[0],
): Promise<Dataset> {
  const { rows, incomplete } = await context.records.dataset({ ...options, where: withinRulings(context) });
  const complaints = await context.records.find(rows.filter(complaintIn).map(feedbackIdOf));
  const handled = await marksOf(context, handledKind, complaints.map(subjectOf));
  const dismissed = new Set(
    complaints.filter((each) => (handled.get(subjectOf(each))?.at ?? -1) >= each.at).map(({ id }) => id),
  );
  return { rows: rows.filter((row) => !dismissed.has(feedbackIdOf(row))), incomplete };
}

/** Feedback has the variables of the version that is served, which a draft on `main` may not share. */
export async function shapingVersion(registry: Pick<Registry, "get" | "labels">, name: string): Promise<Version> {
  const { production: id } = await registry.labels(name);
  return registry.get(id === undefined ? { name } : { name, id });
}
