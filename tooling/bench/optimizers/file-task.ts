import { parse } from "node:path";
import { seededRandom, shuffled, WhetstoneError } from "@x/core";
import { readTable, rowsOf } from "@x/evaluator";
import type { Labelled, Task } from "./task.js";

export interface FileTaskOptions {
  readonly data: string;
  /** The columns of the text and of its label. */
  readonly input: string;
  readonly expected: string;
  readonly instruction: string;
  /** How many of the file's labels are drawn. */
  readonly labels: number;
  readonly rows: readonly [train: number, validation: number, holdout: number];
}

/** Reads a labelled file. The labels are drawn once, and each seed draws its own rows of them, no input twice. */
export async function fileTask(options: FileTaskOptions): Promise<(seed: number) => Task> {
  const { data, input, expected } = options;
  const table = await readTable(data);
  for (const warning of table.warnings) console.error(warning);
  const distinct = new Map(rowsOf(table, { variables: [input], expected }).map((row) => [row.key, row]));
  const all = [...distinct.values()].map(
    (row): Labelled => ({ message: String(row.input[input]).trim(), label: row.expected ?? "" }),
  );
  const known = [...new Set(all.map((row) => row.label))].sort();
  const labels = shuffled(known, seededRandom(0)).slice(0, options.labels).sort();
  const rows = all.filter((row) => labels.includes(row.label));
  const [train, validation, holdout] = options.rows;
  const needed = train + validation + holdout;
  if (rows.length < needed) {
    throw new WhetstoneError("TOO_FEW_ROWS", `${labels.length} labels have ${rows.length} rows, not ${needed}.`, {
      place: { file: data },
      hint: "Lower --rows or raise --labels.",
    });
  }
  return (seed) => {
    const drawn = shuffled(rows, seededRandom(seed));
    return {
      name: parse(data).name,
      instruction: `${options.instruction} Reply with one of: ${labels.join(", ")}.`.trim(),
      labels,
      train: drawn.slice(0, train),
      validation: drawn.slice(train, train + validation),
      holdout: drawn.slice(train + validation, needed),
    };
  };
}
