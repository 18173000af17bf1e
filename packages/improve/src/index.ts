export { type Alignment, alignRubric } from "./align-rubric.js";
export { warnOfCopies, withCopies } from "./copies.js";
export { estimate, type ImproveEstimate } from "./estimate.js";
export { type ImproveOptions, improve } from "./improve.js";
export { improveRows } from "./improve-rows.js";
export { requireErasable, variesByModel, withWinner } from "./keep-variants.js";
export { type Ledger, memoryLedger } from "./looks.js";
export type { Candidate, Improvement, ImproveSetup, SearchOptions } from "./options.js";
export {
  bindingFor,
  bindRows,
  type Columns,
  type DataSource,
  isExampleOf,
  loadTable,
  withTaskColumns,
} from "./rows.js";
export { createRun, type Progress, type Run, type RunControls, type RunReport } from "./run.js";
export { searchRows } from "./search-rows.js";
