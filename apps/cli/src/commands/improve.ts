import type { ImproveResult } from "@x/integration";
import type { DataFlags } from "../flags.js";
import { dataOptions, withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { changedRows, colouredDiff, comparisonJson, scoreLines, usageLine, verdictLine } from "../print/comparison.js";
import { counted, percent, shellWord, shortId } from "../print/text.js";
import { promptSource } from "../prompt-source.js";

interface Flags extends DataFlags {
  readonly holdout?: string;
  readonly optimizer?: string;
  readonly name?: string;
  readonly promote?: boolean;
}

export async function run(prompt: string, flags: Flags): Promise<Outcome> {
  const { holdout, optimizer, name, promote } = flags;
  const result = await withWhetstone(flags, (whetstone, status) =>
    whetstone.improve(promptSource(prompt), { ...dataOptions(flags, status), holdout, optimizer, name, promote }),
  );
  const changes = [
    colouredDiff(result.diff),
    "",
    ...changedRows("Fixed", result.fixed),
    ...changedRows("Broke", result.broken),
    "",
  ];
  const lines = [
    ...(result.diff ? changes : []),
    `On ${counted(result.rows, "holdout row")} that the search never saw:`,
    ...scoreLines(result),
    ...baselineLines(result),
    "",
    verdictLine(result),
    ...notes(result),
    usageLine(result),
  ];
  const history = result.history.map(({ prompt: _, ...entry }) => entry);
  return { json: { ...comparisonJson(result), history }, text: lines.join("\n"), failure: result.withheld };
}

function baselineLines({ baselines, candidate }: ImproveResult): string[] {
  if (!baselines) return [];
  const { majority, nearestNeighbour } = baselines;
  const winner = nearestNeighbour.score >= majority.score ? "The nearest neighbour's label" : "The majority label";
  const beaten = Math.max(majority.score, nearestNeighbour.score) > candidate;
  return [
    `With no language model: majority label ${percent(majority.score)}, nearest neighbour's label ${percent(nearestNeighbour.score)}.`,
    ...(beaten ? [`${winner} scores higher than the candidate: use it instead, or a stronger model.`] : []),
  ];
}

function notes({ name, version, baselineVersion, verdict, promoted, look = 1 }: ImproveResult): string[] {
  if (version === baselineVersion) return [];
  const ref = shellWord(`${name}@${shortId(version)}`);
  const ship = verdict === "better" ? ` To ship it: whetstone promote ${ref}` : "";
  return [
    ...(look > 1 ? [`This was look ${look} at these holdout rows, so the interval is wider than at the first.`] : []),
    promoted
      ? `${ref} is now in production. To undo: whetstone rollback ${shellWord(name)}`
      : `Stored as ${ref}.${ship}`,
  ];
}
