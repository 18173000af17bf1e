import { isWhetstoneError } from "@x/core";
import type { Comparison } from "@x/evaluator";
import type { Registry } from "@x/versioning";
import type { Adapter } from "../adapter.js";
import { type MoveContext, promote } from "../promote.js";
import type { Change } from "./versions.js";

export async function objectionTo(
  adapter: Pick<Adapter, "objection">,
  changes: readonly Change[],
): Promise<string | undefined> {
  const moves = changes.map(({ baseline, candidate, production }) => ({
    name: baseline.name,
    from: production ?? baseline.id,
    to: candidate.id,
  }));
  return (await Promise.all(moves.map((move) => adapter.objection(move)))).find(Boolean);
}

/** Moves the first label. The registry takes the others of the set along, in the same transaction. */
export async function promoteCandidates(
  context: MoveContext,
  changes: readonly Change[],
  proof: Comparison,
  warn: (warning: string) => void,
): Promise<void> {
  if (!changes[0]) return;
  const { baseline, candidate, production } = changes[0];
  const { name } = baseline;
  if (production !== undefined && production !== baseline.id && production !== candidate.id) {
    warn(`The candidate was proven against version ${baseline.number}, which is not the one that production had.`);
  }
  const reason = `Proven ${proof.verdict === "better" ? "better" : "no worse"}: ${proof.baseline.toFixed(3)} to ${proof.candidate.toFixed(3)} on ${proof.rows} holdout rows`;
  const { warning } = await promote(context, `${name}@${candidate.id}`, { expected: production ?? null, reason });
  if (warning) warn(warning);
}

/** Writes no file unless all are as they were. A failure must not cost the result, so it is returned. */
export async function writeCandidates(
  registry: Registry,
  changes: readonly Change[],
): Promise<{ written: string[]; unwritten?: string }> {
  const written: string[] = [];
  try {
    for (const { part } of changes) await part.file?.check();
    for (const { part, candidate } of changes) if (part.file) written.push(await part.file.write(registry, candidate));
    return { written };
  } catch (error) {
    if (!isWhetstoneError(error)) throw error;
    return { written, unwritten: error.message };
  }
}
