import { complaintColumns, describePlace, type Embedder, type Model, WhetstoneError } from "@x/core";
import {
  assertionScorer,
  columnAt,
  exactMatch,
  findColumn,
  hasAssertions,
  holdsProse,
  isObject,
  orComplaint,
  type Row,
  rubricJudge,
  type Scorer,
  scorerNamed,
  scorerSet,
  scorersNamed,
  type Table,
} from "@x/evaluator";
import { feedbackColumn } from "@x/feedback";
import type { ModelCatalog } from "@x/models";
import { loadExport } from "./load-module.js";

/** A run's scorer. Where none was named it depends on the data, so it is settled only once the tables are read. */
export interface ScorerChoice {
  /** The one that was named, or else the default. */
  readonly scorer: Scorer;
  scorerFor(table: Table, readRows: () => readonly Row[]): Promise<Scorer>;
}

interface ScorerOptions {
  readonly scorer?: string | Scorer;
  readonly scorers?: readonly (string | Scorer)[] | Readonly<Record<string, string | Scorer>>;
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
    embedderOf = models.embedder,
  }: { model: Model; warn: (warning: string) => void; embedderOf?: ModelCatalog["embedder"] },
): Promise<ScorerChoice> {
  const { primary, expected, criteria, allowCode, noFiles } = options;
  if (criteria?.trim() === "") {
    throw new WhetstoneError("INVALID_ARGUMENT", "The criteria are blank.", {
      hint: "Say what a good answer is like.",
    });
  }
  const embedder = () => embedderBeside(models, model, embedderOf);
  const sources = { embedder, noFiles, loadFile: noFiles ? undefined : loadScorer };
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
        const code = allowCode && !noFiles ? (await import("@x/promptfoo")).codeRunner(loadExport) : undefined;
        members = { ...named, assertions: await assertionScorer(tables, { embedder, onWarning, code }) };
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

/** Stands for the data's assertions among the scorers that were named, until the data is read. */
const unreadAssertions: Scorer = Object.assign(
  () => {
    throw new WhetstoneError("INVALID_ARGUMENT", 'The scorer "assertions" needs rows that have some.');
  },
  { id: "assertions" },
);

async function namedScorers({ scorer, scorers }: ScorerOptions, sources: Parameters<typeof scorersNamed>[1]) {
  if (scorer !== undefined && scorers !== undefined)
    throw new WhetstoneError("INVALID_ARGUMENT", "Give scorer or scorers, and not both.");
  const given = scorers ?? scorer;
  if (given === undefined) return undefined;
  const isList = typeof given !== "object" || Array.isArray(given);
  const list = (isList ? [given].flat() : Object.values(given)) as (string | Scorer)[];
  if (list.length === 0) throw new WhetstoneError("INVALID_ARGUMENT", "The list of scorers is empty.");
  if (isList)
    return scorersNamed(
      list.map((each) => (each === "assertions" ? unreadAssertions : each)),
      sources,
    );
  const made = await Promise.all(list.map((each) => (typeof each === "string" ? scorerNamed(each, sources) : each)));
  return Object.fromEntries(Object.keys(given).map((name, at) => [name, made[at] as Scorer]));
}

/** `exact` gives an object all or nothing, and cannot say which field was wrong. */
function objectsWarning(table: Table, expected = "expected"): string | undefined {
  const { read } = columnAt(table, expected);
  const answers = table.records.slice(0, 20).map(({ values }) => read(values));
  if (!answers.every((answer) => isObject(answer) || /^\s*\{\s*"/.test(String(answer)))) return undefined;
  const [key, ...others] = new Set(answers.flatMap((answer) => (isObject(answer) ? Object.keys(answer) : ["", " "])));
  const inner =
    key !== undefined && others.length === 0
      ? ` If the model should reply with the value alone, add --expected ${expected}.${key}.`
      : "";
  return `The answers are objects, which "exact" scores all or nothing. --scorer fields scores each field.${inner}`;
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

/** A field is often rightly `null`. A whole answer that is `null` is more often one that nobody has filled in. */
function nullWarning(table: Table, { needsExpected, id }: Scorer, expected = "expected"): string | undefined {
  if (!needsExpected || id?.includes("field:")) return undefined;
  const column = findColumn(table, expected);
  const [first, ...others] = table.records.filter(({ values }) => column !== undefined && values[column] === null);
  if (!first) return undefined;
  const count = `${others.length + 1} of the ${table.records.length} rows`;
  return `The answer is null in ${count}, first in ${describePlace(first.place)}, so only the reply "null" is right there. Remove the rows that merely lack an answer.`;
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

async function loadScorer(path: string): Promise<Scorer> {
  const { value, hash } = await loadExport(path);
  const place = { file: path };
  if (typeof value !== "function") {
    throw new WhetstoneError("INVALID_ARGUMENT", "The default export is not a function.", {
      place,
      hint: "Export one like ({ output, expected }) => ({ score: output === expected ? 1 : 0 }).",
    });
  }
  const own = value as Scorer;
  const { needsExpected = false, needsContext, calls = 0, answerColumns, ideal, names } = own;
  if (!Number.isInteger(calls) || calls < 0) {
    throw new WhetstoneError("INVALID_ARGUMENT", `A scorer's calls must be a whole number, not ${calls}.`, { place });
  }
  const scorer: Scorer = (input) => own(input);
  return Object.assign(scorer, { id: `file:${hash}`, needsExpected, needsContext, calls, answerColumns, ideal, names });
}
