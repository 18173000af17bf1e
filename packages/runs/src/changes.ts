import { canonicalJson, type RunAnswer, type RunRecipe, type RunRow, type RunSummary, type Variables } from "@x/core";
import { compareEvaluations, inputKeyOf, linkCopies, type Row, rowsOf, tableOf } from "@x/evaluator";
import type { StoredAnswers } from "./stored-answers.js";

/** A row that scored differently in two runs. */
export interface MovedRow {
  readonly input: Variables;
  readonly before: Pick<RunRow, "expected"> & Pick<RunAnswer, "output" | "score">;
  readonly after: MovedRow["before"];
}

type Part = "data" | "scorers" | "model" | "prompt" | "judge" | "task" | "settings";

/** A comparison or an improvement takes part with its candidate. */
export interface RunChanges {
  /** What differs, in words for each run. */
  readonly changed: readonly { readonly what: Part; readonly before: string; readonly after: string }[];
  /** What one of the runs did not record. */
  readonly unknown: readonly Part[];
  /** Rows are the same if their inputs are. `relabelled` are the shared ones whose expected answer differs. */
  readonly rows: Readonly<Record<"shared" | "onlyBefore" | "onlyAfter" | "relabelled", number>>;
  /** On the shared rows that both runs scored. */
  readonly scores?: {
    readonly before: number;
    readonly after: number;
    readonly lift: number;
    readonly interval: readonly [number, number];
  };
  readonly fixed: readonly MovedRow[];
  readonly broken: readonly MovedRow[];
}

export function changesBetween(before: StoredAnswers, after: StoredAnswers): RunChanges {
  const [was, is] = [partsOf(before.run), partsOf(after.run)];
  const parts = Object.keys(was) as Part[];
  const changed = parts.flatMap((what) => {
    const [a, b] = [was[what], is[what]];
    return a && b && canonicalJson(a.value) !== canonicalJson(b.value) ? { what, before: a.text, after: b.text } : [];
  });

  // A later prompt may have more variables or fewer, so rows are matched on those that both have.
  const variables = before.variables.filter((name) => after.variables.includes(name));
  const waiting = new Map<string, RunRow[]>();
  for (const [at, key] of keyed(before, variables).map(inputKeyOf).entries()) {
    const row = before.rows[at] as RunRow;
    if (!waiting.get(key)?.push(row)) waiting.set(key, [row]);
  }
  const pairs = linkCopies(keyed(after, variables)).flatMap((row, at) => {
    const [earlier, later] = [waiting.get(inputKeyOf(row))?.shift(), after.rows[at] as RunRow];
    return earlier ? { row, input: later.input, before: sideOf(earlier), after: sideOf(later) } : [];
  });
  const scored = pairs.filter((pair) => pair.before.score !== undefined && pair.after.score !== undefined);
  const moved = (sign: number) =>
    scored
      .filter((pair) => Math.sign(Number(pair.after.score) - Number(pair.before.score)) === sign)
      .map(({ row: _, ...rest }) => rest);
  const results = (side: "before" | "after") => ({
    results: pairs.map((pair) => ({ row: pair.row, score: pair[side].score })),
  });
  const found = scored.length > 0 ? compareEvaluations(results("before"), results("after")) : undefined;

  return {
    changed,
    unknown: parts.filter((what) => !was[what] || !is[what]),
    rows: {
      shared: pairs.length,
      onlyBefore: before.rows.length - pairs.length,
      onlyAfter: after.rows.length - pairs.length,
      relabelled: pairs.filter((pair) => pair.before.expected !== pair.after.expected).length,
    },
    scores: found && { before: found.baseline, after: found.candidate, lift: found.lift, interval: found.interval },
    fixed: moved(1),
    broken: moved(-1),
  };
}

function keyed({ records, rows }: StoredAnswers, variables: readonly string[]): Row[] {
  if (variables.length === 0) return [];
  return rowsOf(tableOf(records), { variables, answersOptional: true }).map((row, at) => ({
    ...row,
    group: rows[at]?.group,
  }));
}

function sideOf({ expected, answers }: RunRow): MovedRow["before"] {
  return { expected, output: answers.at(-1)?.output, score: answers.at(-1)?.score };
}

/** Each thing that decides a result: the `value` to compare, and the `text` to show. */
function partsOf({
  recipe,
  model,
  result,
  prompts,
}: RunSummary): Record<Part, { value: unknown; text: string } | undefined> {
  const plain = (text: string) => ({ value: text, text });
  const from = (read: (recipe: RunRecipe) => { value: unknown; text: string }) => recipe && read(recipe);
  const { name = "an inline prompt", number, version } = prompts.at(-1) ?? {};
  const prompt = recipe?.prompts[prompts.length - 1] ?? version;
  return {
    data: from(({ data }) => ({
      value: data.hash,
      text: `${data.source ?? "records"}, ${data.rows} rows (${data.hash})`,
    })),
    scorers: from(({ scorers, primary }) => ({
      value: [scorers, primary],
      text: `${Object.entries(scorers)
        .map(([name, hash]) => `${name} (${hash})`)
        .join(", ")}; ${primary} decides`,
    })),
    model: plain(result?.candidateModel ?? model),
    prompt:
      prompt === undefined
        ? undefined
        : { value: prompt, text: `${name}${number ? `@${number}` : ""} (${prompt.slice(0, 12)})` },
    judge: from(({ judge = "none" }) => plain(judge)),
    task: from(({ task = "none" }) => plain(task)),
    settings: from(({ seed, repeat, maxSteps }) =>
      plain(`seed ${seed}, repeat ${repeat}${maxSteps ? `, at most ${maxSteps} steps` : ""}`),
    ),
  };
}
