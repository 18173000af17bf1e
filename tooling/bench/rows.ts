import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** One line of a benchmark's table. */
export interface Row {
  readonly work: string;
  /** With their units. */
  readonly ours: string;
  readonly peer: string;
  readonly ratio: number;
  readonly target: { readonly atLeast: number } | { readonly atMost: number };
}

export function isMet({ ratio, target }: Row): boolean {
  return "atLeast" in target ? ratio >= target.atLeast : ratio <= target.atMost;
}

export function tableOf(rows: readonly Row[], headings = ["ours", "peer"]): string {
  const lines = rows.map((row) => {
    const target = "atLeast" in row.target ? `≥ ${row.target.atLeast}` : `≤ ${row.target.atMost}`;
    return [
      row.work,
      row.ours,
      row.peer,
      row.ratio.toFixed(row.ratio < 10 ? 2 : 1),
      `${target}, ${isMet(row) ? "met" : "missed"}`,
    ];
  });
  const header = ["work", ...headings, "ratio", "target"];
  return [header, header.map(() => "---"), ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export function median(numbers: readonly number[]): number {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? Number.NaN;
}

/** Whether the module of this `import.meta.url` is the script that was run. */
export function isMain(url: string): boolean {
  return process.argv[1] !== undefined && realpathSync(process.argv[1]) === fileURLToPath(url);
}
