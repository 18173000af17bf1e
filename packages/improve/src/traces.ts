import { type Prompt, variablesOf, WhetstoneError } from "@x/core";
import { type Row, readTable, rowsOf, tableOf } from "@x/evaluator";
import { type Trace, tracesOf } from "@x/optimizer";

/** Reads traces, less those of the `judging` rows: a prompt made from one would carry its row into the test. */
export async function loadTraces(
  source: string | readonly Trace[],
  { prompt, judging, warn }: { prompt: Prompt; judging: readonly Row[]; warn: (warning: string) => void },
): Promise<Trace[]> {
  const table = typeof source === "string" ? await readTable(source) : tableOf(source as readonly never[]);
  for (const warning of table.warnings) warn(warning);
  const variables = variablesOf(prompt);
  const withheld = new Set(judging.map((row) => row.key));

  const traces = tracesOf(table);
  const kept = traces.filter(({ input }, at) => {
    const place = table.records[at]?.place ?? {};
    const values = typeof input === "string" ? { [variables[0] ?? ""]: input } : input;
    try {
      // Bound as a row is, so that it gets the same key.
      const [row] = rowsOf(tableOf([values]), { variables, answersOptional: true });
      return row !== undefined && !withheld.has(row.key);
    } catch (cause) {
      throw new WhetstoneError(
        "INVALID_DATA",
        `It needs a value for ${variables.map((name) => `"${name}"`).join(", ")}.`,
        {
          place: { ...place, field: "input" },
          hint: "They tell whether the trace is of a row that has to stay unseen.",
          cause,
        },
      );
    }
  });
  if (kept.length < traces.length) {
    warn(
      `${traces.length - kept.length} of ${traces.length} traces are of validation or holdout rows, and are left out.`,
    );
  }
  return kept;
}
