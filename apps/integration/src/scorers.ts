import { complaintColumns, type Embedder, type Model, WhetstoneError } from "@x/core";
import type { ChosenScorers } from "@x/evaluator";
import {
  assertionScorer,
  exactMatch,
  hasAssertions,
  holdsProse,
  namedScorers,
  nullWarning,
  objectsWarning,
  orComplaint,
  type Row,
  rubricJudge,
  type Scorer,
  scorerSet,
  type Table,
} from "@x/evaluator";
import { feedbackColumn } from "@x/feedback";
import type { ModelCatalog } from "@x/models";
import type { UserCode } from "@x/tasks";
import { loadExport } from "@x/tasks";

/** A run's scorer. Where none was named it depends on the data, so it is settled only once the tables are read. */
export interface ScorerChoice {
  /** The one that was named, or else the default. */
  readonly scorer: Scorer;
  scorerFor(table: Table, readRows: () => readonly Row[]): Promise<Scorer>;
}

interface ScorerOptions extends ChosenScorers {
  readonly primary?: string;
  readonly expected?: string;
  readonly criteria?: string;
  readonly allowCode?: boolean;
  /** A scorer's text can name a file to read or to run, which one from a request must not. */
  readonly noFiles?: boolean;
}

export async function chooseScorer(
  models: ModelCatalog,
  options: ScorerOptions,
  {
    model,
    warn,
    code,
    embedderOf = models.embedder,
  }: { model: Model; warn: (warning: string) => void; code?: UserCode; embedderOf?: ModelCatalog["embedder"] },
): Promise<ScorerChoice> {
  const { primary, expected, criteria, allowCode, noFiles } = options;
  if (criteria?.trim() === "") {
    throw new WhetstoneError("INVALID_ARGUMENT", "The criteria are blank.", {
      hint: "Say what a good answer is like.",
    });
  }
  const embedder = () => embedderBeside(models, model, embedderOf);
  const sources = { embedder, noFiles, loadFile: noFiles ? undefined : code?.scorer };
  const named = await namedScorers(options, sources);
  let members = named ?? { exact: exactMatch() };
  const tables: Table[] = [];
  const warned = new Set<string>();
  function onWarning(warning?: string): void {
    if (warning && !warned.has(warning)) warn(warning);
    if (warning) warned.add(warning);
  }

  return {
    scorer: scorerSet(members, named && primary),
    async scorerFor(table, readRows) {
      tables.push(table);
      const asked = Object.hasOwn(members, "assertions") && named !== undefined;
      if (asked || (!named && expected === undefined && tables.some(hasAssertions))) {
        const runner = allowCode && !noFiles ? (await import("@x/promptfoo")).codeRunner(loadExport) : undefined;
        members = { ...named, assertions: await assertionScorer(tables, { embedder, onWarning, code: runner }) };
      } else if (
        hasAssertions(table) &&
        table.records.some(({ values }) =>
          Object.entries(values).some(([name, cell]) => cell && name.startsWith("__expected")),
        )
      ) {
        onWarning(
          "The data's assertions are not checked, since a scorer or an answer column was named. To check them too, add the scorer assertions.",
        );
      } else {
        // The first table decides, so that a holdout is scored as the rest.
        const judge = !named && tables.length === 1 ? judgeIfNeeded(table, readRows, criteria) : undefined;
        if (judge) members = { rubric: judge };
        if (!named && members.exact) onWarning(objectsWarning(table, expected));
        for (const member of Object.values(members)) onWarning(nullWarning(table, member, expected));
      }
      const set = scorerSet(members, primary);
      if (!tables.some(({ columns }) => columns.includes(complaintColumns.comment))) return set;
      const judged = Object.entries(members).map(([name, member]) => [
        name,
        member.needsExpected || member === set.deciding ? orComplaint(member) : member,
      ]);
      return scorerSet(Object.fromEntries(judged), primary);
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
      hint: "Name a scorer, such as --scorer 'rubric:Says what the reference says'. For self-improvement, set improvement.scorer or improvement.scorers.",
    },
  );
}

/** The run that pays for it exists only once its scorers do, so `embedderOf` is asked at the first use. */
async function embedderBeside(
  models: ModelCatalog,
  model: Model,
  embedderOf: ModelCatalog["embedder"],
): Promise<Embedder> {
  const [retriever] = models.retrieverIds(model);
  const embedder = /^embedding:(.*)/s.exec(retriever)?.[1];
  if (embedder)
    return {
      id: (await models.embedder(embedder)).id,
      embed: async (...given) => (await embedderOf(embedder)).embed(...given),
    };
  throw new WhetstoneError("INVALID_ARGUMENT", "Scoring by meaning needs an embedder.", {
    hint: "Name one with --embedder openai:NAME or --embedder local:NAME.",
  });
}
