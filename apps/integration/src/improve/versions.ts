import { definePrompt, hashOf, isWhetstoneError, WhetstoneError } from "@x/core";
import type { Row } from "@x/evaluator";
import { variesByModel, withWinner } from "@x/improve";
import type { Optimized } from "@x/optimizer";
import type { Registry, Version } from "@x/versioning";
import { withReferences } from "../feedback/held-examples.js";
import type { DataRun } from "../run.js";
import type { LoadedPrompt, SourceContext } from "../sources.js";
import type { Part } from "./load-program.js";
import type { SearchLog } from "./searched-rows.js";
import { candidateMessage, recordSearch } from "./searched-rows.js";

/** The version that holds the baseline. A file that was stored before is not stored again. */
async function storeBaseline(
  registry: Registry,
  name: string,
  { stored: prompt, version }: LoadedPrompt,
): Promise<Version> {
  const info = await registry.info(name).catch((error) => {
    if (!isWhetstoneError(error, "NOT_FOUND")) throw error;
  });
  if (info?.archivedAt !== undefined) {
    throw new WhetstoneError("INVALID_ARGUMENT", `"${name}" is archived, so no candidate could be stored.`, {
      hint: "Restore it first.",
    });
  }
  if (version?.name === name) return version;
  const versions = info ? await registry.log(name) : [];
  const contentHash = hashOf(prompt);
  const same = versions.find((each) => each.contentHash === contentHash);
  return same ? { ...same, prompt } : registry.commit(name, prompt, { message: "Baseline" });
}

/** What an improvement does to one prompt. */
export interface Change {
  readonly part: Part;
  readonly baseline: Version;
  /** The baseline, until a search has found another. */
  readonly candidate: Version;
  /** Where `production` stood when the run began. If someone moved it since, the promotion is refused. */
  readonly production: string | undefined;
}

export async function storeBaselines(registry: Registry, parts: readonly Part[]): Promise<Change[]> {
  const changes: Change[] = [];
  for (const part of parts) {
    const baseline = await storeBaseline(registry, part.name ?? "", part);
    changes.push({
      part,
      baseline,
      candidate: baseline,
      production: (await registry.labels(baseline.name)).production,
    });
  }
  return changes;
}

/** Stores what a search found, as one set. It becomes nobody's prompt until it is promoted. */
export async function storeCandidates(
  context: SourceContext & SearchLog,
  run: DataRun,
  changes: readonly Change[],
  { found, seen, servedBy }: { found: Optimized; seen: readonly Row[]; servedBy?: string },
): Promise<Change[]> {
  const message = `${candidateMessage}${found.history.find(({ chosen }) => chosen)?.origin}${servedBy ? `, on ${servedBy}` : ""}`;
  const stored: Change[] = [];
  for (const change of changes) {
    const { part, baseline } = change;
    const winner = change === changes[0] ? found.prompt : (found.beside?.[part.name ?? ""] ?? part.prompt);
    const prompt = servedBy ? definePrompt({ ...winner, servedBy }) : winner;
    if (hashOf(prompt) === hashOf(part.prompt)) {
      stored.push(change);
      continue;
    }
    const contents =
      variesByModel(part.stored, run) && !servedBy
        ? withWinner(part.stored, run.model.id, prompt)
        : await withReferences(context, prompt, {
            baseline: part.prompt,
            rows: seen,
            feedbackOf: run.feedback.feedbackOf,
          });
    const candidate = await context.registry.commit(baseline.name, contents, {
      parent: baseline.id,
      advance: false,
      message,
    });
    await recordSearch(context, { version: candidate, prompt, rows: seen });
    stored.push({ ...change, candidate });
  }
  await context.registry.recordSet(
    stored.map(({ baseline, candidate }) => ({ name: baseline.name, from: baseline.id, to: candidate.id })),
  );
  return stored;
}
