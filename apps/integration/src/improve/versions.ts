import { stat } from "node:fs/promises";
import { hashOf, isWhetstoneError, WhetstoneError } from "@x/core";
import type { Comparison, Row } from "@x/evaluator";
import { variesByModel, withWinner } from "@x/improve";
import type { Optimized } from "@x/optimizer";
import { labelBaseline, type Registry, readPromptDetails, type Version } from "@x/versioning";
import { withReferences } from "../feedback/held-examples.js";
import type { DataRun } from "../run.js";
import type { LoadedPrompt, PromptSource, SourceContext } from "../sources.js";
import type { SearchLog } from "./searched-rows.js";
import { candidateMessage, recordSearch } from "./searched-rows.js";

/** A file's `name` key comes first, as it does for a commit or a push. A pipe cannot be read again for it. */
export async function nameOf(source: PromptSource, loaded: LoadedPrompt): Promise<string | undefined> {
  if (typeof source === "string" || !("file" in source) || !(await stat(source.file)).isFile()) return loaded.name;
  return (await readPromptDetails(source.file)).name;
}

/** The version that holds the baseline. A file that was stored before is not stored again. */
export async function storeBaseline(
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

interface Finding {
  readonly loaded: LoadedPrompt;
  readonly baseline: Version;
  readonly found: Optimized;
  readonly seen: readonly Row[];
}

/** The version that holds what a search found. It becomes nobody's prompt until it is promoted. */
export async function storeCandidate(
  context: SourceContext & SearchLog,
  run: DataRun,
  { loaded, baseline, found, seen }: Finding,
): Promise<Version> {
  const { prompt, history } = found;
  if (hashOf(prompt) === hashOf(loaded.prompt)) return baseline;
  const origins = { baseline: loaded.prompt, rows: seen, feedbackOf: run.feedback.feedbackOf };
  const stored = variesByModel(loaded.stored, run)
    ? withWinner(loaded.stored, run.model.id, prompt)
    : await withReferences(context, prompt, origins);
  const message = `${candidateMessage}${history.find((entry) => entry.prompt === prompt)?.origin}`;
  const version = await context.registry.commit(baseline.name, stored, {
    parent: baseline.id,
    advance: false,
    message,
  });
  await recordSearch(context, { version, prompt, rows: seen });
  return version;
}

interface Promotion {
  readonly baseline: Version;
  readonly candidate: Version;
  /** Where `production` stood when the run began. If someone moved it since, the promotion is refused. */
  readonly production: string | undefined;
  readonly proof: Comparison;
  readonly warn: (warning: string) => void;
}

export async function promoteCandidate(registry: Registry, promotion: Promotion): Promise<void> {
  const { baseline, candidate, production, proof, warn } = promotion;
  const { name } = baseline;
  if (production === undefined) {
    await labelBaseline(registry, baseline);
  } else if (production !== baseline.id && production !== candidate.id) {
    warn(`The candidate was proven against version ${baseline.number}, which is not the one that production had.`);
  }
  const reason = `Proven ${proof.verdict === "better" ? "better" : "no worse"}: ${proof.baseline.toFixed(3)} to ${proof.candidate.toFixed(3)} on ${proof.rows} holdout rows`;
  await registry.setLabel(name, "production", candidate.id, { expected: production ?? baseline.id, reason });
  await registry.fastForward(name, candidate.id);
}
