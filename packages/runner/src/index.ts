export { type Addition, withAddition } from "./addition.js";
export { badCitationText, type Grounding, groundingOf, sourcesOf, withoutCitations } from "./context.js";
export { outputOf, schemaFor } from "./output.js";
export { createRunner, type Reply, type Runner, type RunnerOptions, runPrompt } from "./runner.js";
export { type Spending, totalSpending } from "./spending.js";
export { callsToRun } from "./strategy.js";
export { faultOfCall, type Response, stepLimitError, type ToolRunner, usualSteps } from "./tools.js";
