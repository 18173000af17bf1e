import { describePlace, type Embedder, type Model, WhetstoneError } from "@x/core";
import {
  assertionScorer,
  findColumn,
  hasAssertions,
  holdsProse,
  type Row,
  rubricJudge,
  type Scorer,
  scorerNamed,
  type Table,
} from "@x/evaluator";
import { feedbackColumn } from "@x/feedback";
import type { ModelCatalog } from "@x/models";
import { resolveEmbedder } from "@x/models";
import { loadDefaultExport } from "./load-module.js";

/**
 * The scorer that `--scorer` means. `model` decides the default embedder, and is the facade's unless given.
 * A text can name a file to read or to run, so it must never come from a request or from data.
 */
export async function resolveScorer(models: ModelCatalog, spec: string | Scorer, model?: Model): Promise<Scorer> {
  if (typeof spec !== "string") return spec;
  return scorerNamed(spec, { embedder: () => embedderBeside(models, model), loadFile: loadScorer });
}

/** The scorer that a text from a request means. */
export function scorerWithoutFiles(models: ModelCatalog, spec: string): Promise<Scorer> {
  return scorerNamed(spec, { embedder: () => embedderBeside(models), noFiles: true });
}

/** A run's scorer. Where none was named it depends on the data, so it is settled only once the tables are read. */
export interface ScorerChoice {
  /** The one that was named, or else the default. */
  readonly scorer: Scorer;
  scorerFor(table: Table, readRows: () => readonly Row[]): Promise<Scorer>;
}

interface ScorerOptions {
  readonly scorer?: string | Scorer;
  readonly expected?: string;
  readonly criteria?: string;
}

export async function chooseScorer(
  models: ModelCatalog,
  { scorer: spec, expected, criteria }: ScorerOptions,
  { model, warn }: { model: Model; warn: (warning: string) => void },
): Promise<ScorerChoice> {
  if (criteria?.trim() === "") {
    throw new WhetstoneError("INVALID_ARGUMENT", "The criteria are blank.", {
      hint: "Say what a good answer is like.",
    });
  }
  let scorer = await resolveScorer(models, spec ?? "exact", model);
  const tables: Table[] = [];
  const warned = new Set<string>();
  function onWarning(warning: string): void {
    if (!warned.has(warning)) warn(warning);
    warned.add(warning);
  }
  return {
    scorer,
    async scorerFor(table, readRows) {
      tables.push(table);
      if (!tables.some(hasAssertions)) {
        // The first table decides, so that a holdout is scored as the rest.
        if (spec === undefined && tables.length === 1) scorer = judgeIfNeeded(table, readRows, criteria) ?? scorer;
        const warning = nullWarning(table, scorer, expected);
        if (warning) onWarning(warning);
      } else if (spec !== undefined || expected !== undefined) {
        onWarning("The data's assertions are not checked, since a scorer or an answer column was named.");
      } else {
        scorer = await assertionScorer(tables, { embedder: () => embedderBeside(models, model), onWarning });
      }
      return scorer;
    },
  };
}

/**
 * Only a judge can score rows without answers, or users' prose. An approved answer is the old prompt's own wording,
 * so comparing texts would call every other prompt worse.
 */
function judgeIfNeeded(table: Table, readRows: () => readonly Row[], criteria?: string): Scorer | undefined {
  const isProse = table.columns.includes(feedbackColumn) && holdsProse(readRows());
  if (criteria !== undefined) {
    return isProse || readRows().every((row) => row.expected === undefined) ? rubricJudge(criteria) : undefined;
  }
  if (!isProse) return undefined;
  throw new WhetstoneError(
    "INVALID_ARGUMENT",
    "The answers from feedback are prose, which needs a judge to score it.",
    {
      place: { file: table.file },
      hint: "Name a scorer, such as --scorer 'rubric:Says what the reference says'. For self-improvement, set improvement.scorer.",
    },
  );
}

/** A field is often rightly `null`. A whole answer that is `null` is more often one that nobody has filled in. */
function nullWarning(table: Table, { needsExpected, id }: Scorer, expected = "expected"): string | undefined {
  if (!needsExpected || id?.includes("field:")) return undefined;
  const column = findColumn(table, expected);
  const [first, ...others] = table.records.filter(({ values }) => column !== undefined && values[column] === null);
  if (!first) return undefined;
  const count = `${others.length + 1} of the ${table.records.length} rows`;
  return `The answer is null in ${count}, first in ${describePlace(first.place)}, so only the reply "null" is right there. Remove the rows that merely lack an answer.`;
}

async function embedderBeside(models: ModelCatalog, model?: Model): Promise<Embedder> {
  const [retriever] = models.retrieverIds(model ?? (await models.model()));
  const embedder = /^embedding:(.*)/s.exec(retriever)?.[1];
  if (embedder) return resolveEmbedder(embedder, models.optionsFor(embedder));
  throw new WhetstoneError("INVALID_ARGUMENT", "Scoring by meaning needs an embedder.", {
    hint: "Name one with --embedder openai:NAME or --embedder local:NAME.",
  });
}

async function loadScorer(path: string): Promise<Scorer> {
  const { value, hash } = await loadDefaultExport(path);
  const place = { file: path };
  if (typeof value !== "function") {
    throw new WhetstoneError("INVALID_ARGUMENT", "The default export is not a function.", {
      place,
      hint: "Export one like ({ output, expected }) => ({ score: output === expected ? 1 : 0 }).",
    });
  }
  const own = value as Scorer;
  const { needsExpected = false, calls = 0, answerColumns } = own;
  if (!Number.isInteger(calls) || calls < 0) {
    throw new WhetstoneError("INVALID_ARGUMENT", `A scorer's calls must be a whole number, not ${calls}.`, { place });
  }
  const scorer: Scorer = (input) => own(input);
  return Object.assign(scorer, { id: `file:${hash}`, needsExpected, calls, answerColumns });
}
