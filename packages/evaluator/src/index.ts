export {
  type ChangedRow,
  type CompareOptions,
  type Comparison,
  checkMargin,
  compareEvaluations,
  type Verdict,
} from "./compare.js";
export { parseTable, readTable } from "./data/read-table.js";
export { type Table, tableOf } from "./data/table.js";
export { type EvaluateOptions, type Evaluation, evaluate, meanScore, requireScores } from "./evaluate.js";
export { type DraftOptions, type Drafts, draftExamples } from "./examples/draft-examples.js";
export { draftWarning } from "./examples/mark.js";
export { newDataFile } from "./examples/new-data-file.js";
export { checkJudge, type Disagreement, type JudgeCheck, type JudgeCheckOptions } from "./judge/check-judge.js";
export { rubricJudge } from "./judge/rubric.js";
export { labelsOf } from "./labels.js";
export { type PlainBaselines, plainBaselines } from "./plain-baselines.js";
export { type AssertionOptions, assertionScorer } from "./promptfoo/assertion-scorer.js";
export { hasAssertions } from "./promptfoo/columns.js";
export { createGates, type GateResult } from "./report/gates.js";
export { type SummaryTable, summaryTables } from "./report/tables.js";
export { verdictText } from "./report/verdict.js";
export { checkReportPath, writeReport } from "./report/write-report.js";
export { normalizeInput, type Row, type RowOptions, rowsOf, unitOf } from "./row.js";
export { callsPerRow, createRowRunner, type RowResult, type RowRunner, type RunOptions } from "./run-rows.js";
export { type BlendPart, blend } from "./scorers/blend.js";
export { containsText, keywordRelevance } from "./scorers/contains.js";
export { embeddingSimilarity } from "./scorers/embedding.js";
export { exactMatch } from "./scorers/exact.js";
export { type Extraction, extracting } from "./scorers/extract.js";
export { jsonSchemaMatch, validJson } from "./scorers/json.js";
export { levenshteinSimilarity } from "./scorers/levenshtein.js";
export { type ScorerSources, scorerNamed } from "./scorers/named.js";
export { type NumberOptions, numberMatch } from "./scorers/number.js";
export { jaccardSimilarity, tokenF1 } from "./scorers/overlap.js";
export { regexMatch } from "./scorers/regex.js";
export type { Score, Scorer, ScorerInput } from "./scorers/scorer.js";
export { toolCallMatch } from "./scorers/tool-calls.js";
export { type Split, splitRows } from "./split.js";
export { type Confusion, confusionOf } from "./summary/confusion.js";
export { requireColumn } from "./summary/slices.js";
export type { Task, TaskInput, TaskOutput, TraceStep } from "./task/task.js";
