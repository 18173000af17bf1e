import type { RunSummary, StoredRun } from "@x/core";
import { counted, percent, points } from "@x/core";
import type { StoreFlags } from "../../flags.js";
import { colouredDiff } from "../../print/comparison.js";
import { tableLines } from "../../print/table.js";
import { paint } from "../../print/text.js";

export interface PageFlags extends StoreFlags {
  readonly limit: number;
  readonly cursor?: string;
}

export const timeOf = (at: number) => new Date(at).toISOString().slice(0, 19).replace("T", " ");
export const moreLines = (next?: string) => (next ? [paint("dim", `More: --cursor ${next}`)] : []);

export function stateOf({ state, progress, cancelling }: RunSummary): string {
  if (cancelling) return "cancelling";
  return state === "running" && progress ? `running, ${progress.done}/${progress.total}` : state;
}

export function runText(run: StoredRun): string {
  const { id, kind, prompts, model, calls, tokens, cost, result, error, diff } = run;
  const names = prompts.map(({ name = "an inline prompt", number }) => (number ? `${name}@${number}` : name));
  const lines = [
    `Run ${id}: ${kind} ${names.join(" and ")}, ${stateOf(run)}`,
    run.state === "queued" && `It waits for a worker with ${model}.`,
    diff && `\n${colouredDiff(diff)}\n`,
    result?.sentence ?? error?.message,
    ...(result?.outcomes ?? []).flatMap(({ causes }, at, { length }) =>
      causes.map(({ cause, rows, problem, hint }) => {
        const side = length === 1 ? "prompt" : ["baseline", "candidate"][at];
        return `${counted(rows, "row")} of the ${side} failed (${cause}). ${problem} ${hint}`;
      }),
    ),
    ...scoreLines(run),
    ...run.warnings.map((warning) => paint("yellow", `warning: ${warning}`)),
    run.erased && "Feedback that it drew on was erased, and with it all that could quote it.",
    run.rowsPruned && "Its rows were deleted to make room for those of later runs.",
    paint(
      "dim",
      `${counted(calls, "call")}, ${counted(tokens, "token")}, ${cost === null ? "cost unknown" : `$${cost.toFixed(4)}`}, ${model}`,
    ),
  ];
  return lines.filter(Boolean).join("\n");
}

function scoreLines({ scores = [], recipe }: StoredRun): string[] {
  const rows = scores.map(({ name, score, interval, lift }) => [
    { text: name },
    percent(score),
    lift === undefined ? interval.map(percent).join(" to ") : `${points(lift)} (${interval.map(points).join(" to ")})`,
  ]);
  const made =
    recipe &&
    `On ${recipe.data.source ?? "records"} (${recipe.data.hash}), scored by ${Object.keys(recipe.scorers).join(", ")}.`;
  return [
    ...(rows.length > 1 ? tableLines({ header: ["name", "score", "interval"], rows }) : []),
    ...(made ? [made] : []),
  ];
}
