import { parse } from "node:path";
import { type Embedder, isWhetstoneError, type JsonSchema, limits, WhetstoneError } from "@x/core";
import { parseJson, parseYaml } from "@x/formats";
import { readText } from "../data/read-bytes.js";
import { contextPrecision, contextRecall, factuality, faithfulness } from "../judge/grounding.js";
import { pairwiseJudge } from "../judge/pairwise.js";
import { rubricJudge } from "../judge/rubric.js";
import { blend } from "./blend.js";
import { choiceMatch } from "./choice.js";
import { containsText, keywordRelevance } from "./contains.js";
import { embeddingSimilarity } from "./embedding.js";
import { exactMatch } from "./exact.js";
import { type Extraction, extracting } from "./extract.js";
import { fieldsMatch } from "./fields/fields.js";
import { jsonSchemaMatch, validJson } from "./json.js";
import { levenshteinSimilarity } from "./levenshtein.js";
import type { NumberOptions } from "./number.js";
import { numberMatch } from "./number.js";
import { jaccardSimilarity, tokenF1 } from "./overlap.js";
import { parseSpec, type Term } from "./parse-spec.js";
import { regexMatch } from "./regex.js";
import { type Scorer, shown } from "./scorer.js";
import { nameOfScorer } from "./scorer-set.js";
import { setF1 } from "./set-f1.js";
import { toolCallMatch, turnMatch, validCalls } from "./tool-calls.js";

export interface ScorerSources {
  /** Called only for `embedding`. */
  readonly embedder?: () => Embedder | Promise<Embedder>;
  /** Loads the scorer in a `.ts`, `.js` or `.py` file. Absent, such a file is refused. */
  readonly loadFile?: (path: string) => Promise<Scorer>;
  /** Refuses every scorer that reads or runs a file, for a text that came from a request. */
  readonly noFiles?: boolean;
}

const fileReaders = ["json-schema", "rubric-file"];

type Maker = (term: Term, sources: ScorerSources) => Scorer | Promise<Scorer>;

const bare =
  (make: (sources: ScorerSources) => Scorer | Promise<Scorer>): Maker =>
  (term, sources) =>
    term.argument === undefined ? make(sources) : refuse(`"${term.name}" takes no argument.`);

const scorers = new Map<string, Maker>([
  ["exact", bare(exactMatch)],
  ["contains", ({ argument }) => containsText(argument)],
  ["regex", ({ argument }) => regexMatch(argument)],
  ["number", ({ argument }) => numberMatch(toleranceIn(argument))],
  ["fields", ({ argument }) => fieldsMatch(toleranceIn(argument))],
  ["set-f1", bare(setF1)],
  ["choice", bare(choiceMatch)],
  ["f1", bare(tokenF1)],
  ["jaccard", bare(jaccardSimilarity)],
  ["levenshtein", bare(levenshteinSimilarity)],
  ["keywords", ({ argument }) => keywordRelevance(argument?.split(/[,،，、]/).map((keyword) => keyword.trim()))],
  [
    "embedding",
    bare(async ({ embedder }) => embeddingSimilarity((await embedder?.()) ?? refuse('"embedding" needs an embedder.'))),
  ],
  ["json", bare(validJson)],
  ["json-schema", (term) => schemaIn(required(term, "FILE"))],
  ["rubric", (term) => rubricJudge(required(term, "TEXT"))],
  ["rubric-file", (term) => rubricIn(required(term, "FILE"))],
  ["pairwise", (term) => pairwiseJudge(required(term, "TEXT"))],
  ["tool-calls", ({ argument }) => toolCallMatch({ column: argument })],
  ["turns", ({ argument }) => turnMatch({ column: argument })],
  ["valid-calls", bare(validCalls)],
  ["faithfulness", bare(faithfulness)],
  ["context-recall", bare(contextRecall)],
  ["context-precision", bare(contextPrecision)],
  ["factuality", bare(factuality)],
]);

/** The scorer that a text such as `f1`, `number:0.01` or `after:Answer | 2*f1 + exact >= 0.8` describes. */
export async function scorerNamed(spec: string, sources: ScorerSources = {}): Promise<Scorer> {
  const { steps, terms, threshold } = parseSpec(spec);
  const extractions = steps.map(extractionOf);
  const parts = await Promise.all(
    terms.map(async (term) => ({ scorer: await make(term, sources), weight: term.weight })),
  );
  const [only] = parts;
  const single = parts.length === 1 && threshold === undefined && only?.weight === undefined;
  const scorer = single && only ? only.scorer : blend(parts, { threshold });
  return extractions.reduceRight((inner, extraction) => extracting(extraction, inner), scorer);
}

/**
 * Scorers by their names. A text may begin with `NAME=`. Otherwise a scorer has its own name, or its file's; where two
 * would share one, each goes by its whole text.
 */
export async function scorersNamed(
  given: readonly (string | Scorer)[],
  sources: ScorerSources = {},
): Promise<Record<string, Scorer>> {
  const made = await Promise.all(
    given.map(async (each) => {
      if (typeof each !== "string") return { scorer: each, name: nameOfScorer(each) };
      const [, name, spec = each] = /^\s*([\p{L}_][\p{L}\p{N}_-]*)\s*=(.*)$/su.exec(each) ?? [];
      const scorer = await scorerNamed(spec, sources);
      const { terms, threshold } = parseSpec(spec);
      const own = terms.length > 1 || threshold !== undefined ? "blend" : parse(terms[0]?.name ?? "").name;
      return name ? { scorer, name } : { scorer, name: own.replace(/-file$/, ""), spec };
    }),
  );
  const names = made.map(({ name, spec }) =>
    made.filter((other) => other.name === name).length > 1 ? (spec ?? name) : name,
  );
  const twice = names.find((name, at) => names.indexOf(name) !== at);
  if (twice !== undefined)
    refuse(`Two scorers are named ${shown(twice)}.`, "Give each a name of its own, as in NAME=SCORER.");
  return Object.fromEntries(made.map(({ scorer }, at) => [names[at], scorer]));
}

function make(term: Term, sources: ScorerSources): Scorer | Promise<Scorer> {
  const maker = scorers.get(term.name);
  const isModule = /\.([cm]?[jt]s|py(:\w+)?)$/.test(term.name);
  if (sources.noFiles && (isModule || fileReaders.includes(term.name))) {
    refuse(`The scorer ${shown(term.name)} needs a file, and none may be read here.`, "Choose one that needs none.");
  }
  if (maker) return maker(term, sources);
  if (sources.loadFile && isModule) return sources.loadFile(term.name);
  const file = sources.loadFile ? ", or a .ts, .js or .py file" : "";
  return refuse(
    `There is no scorer ${shown(term.name)}.`,
    `Choose one of: ${[...scorers.keys()].join(", ")}${file}. A step such as "after:TEXT" needs " | " and a scorer after it, and an argument that holds " + " needs quotes.`,
  );
}

function extractionOf(term: Term): Extraction {
  const { name, argument } = term;
  if (name === "after") return { after: required(term, "TEXT") };
  if (name === "match") return { match: required(term, "PATTERN") };
  if (name === "field") return { field: required(term, "NAME") };
  if (name === "tag") return { tag: required(term, "NAME") };
  if (name === "line" && (argument === "first" || argument === "last")) return { line: argument };
  return refuse(
    `${shown(name)} is no step that can stand before " | ".`,
    'Choose one of: after:TEXT, match:PATTERN, field:NAME, tag:NAME, line:first, line:last. An argument that holds " | " needs quotes.',
  );
}

function toleranceIn(argument = "0"): NumberOptions {
  const relative = argument.endsWith("%");
  const amount = Number(argument.replace(/(?<=.)%$/, ""));
  if (Number.isNaN(amount)) refuse(`${shown(argument)} is no tolerance.`, "Write it like number:0.01 or number:2%.");
  return { tolerance: relative ? amount / 100 : amount, relative };
}

/** A checkout on Windows must give the same scorer, and so the same cached grades. */
async function rubricIn(file: string): Promise<Scorer> {
  const text = await readText({ file }, limits.yamlFileBytes);
  return rubricJudge(text.replace(/\r\n?/g, "\n").trim());
}

async function schemaIn(file: string): Promise<Scorer> {
  const text = await readText({ file }, limits.yamlFileBytes);
  const schema = /\.ya?ml$/i.test(file) ? await parseYaml(text, file) : parseJson(text, file);
  return jsonSchemaMatch(schema as JsonSchema).catch((error) => {
    throw isWhetstoneError(error)
      ? new WhetstoneError(error.code, error.problem, { place: { file }, cause: error })
      : error;
  });
}

function required({ name, argument }: Term, what: string): string {
  return argument ?? refuse(`"${name}" needs an argument.`, `Write ${name}:${what}.`);
}

function refuse(problem: string, hint?: string): never {
  throw new WhetstoneError("INVALID_ARGUMENT", problem, { hint });
}
