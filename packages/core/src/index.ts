export { isStop, onAbort, untilAborted } from "./abort.js";
export type * from "./api.js";
export type * from "./api-views.js";
export { fromBase64, toBase64Url } from "./base64.js";
export type * from "./blind-test.js";
export { breathe } from "./breathe.js";
export { type Budget, type BudgetLimits, createBudget, type Spend } from "./budget.js";
export { canonicalJson, hashOf, hashOfText, shortHash } from "./canonical.js";
export {
  type ChatHead,
  type ChatRequest,
  chatCompletion,
  chatEndEvents,
  chatEvent,
  chatRequestSchema,
  chatTextEvent,
  readChatRequest,
} from "./chat-completions.js";
export { answerColumn, complaintColumns, complaintIn } from "./complaint.js";
export { csvCell } from "./csv-cell.js";
export {
  describePlace,
  type ErrorCode,
  isWhetstoneError,
  messageOf,
  type Place,
  type PromptFailure,
  WhetstoneError,
} from "./error.js";
export { failureIn } from "./failure-in.js";
export { firstMoves } from "./first-moves.js";
export { limits } from "./limits.js";
export { mapConcurrent } from "./map-concurrent.js";
export { memoryDocuments } from "./memory-documents.js";
export {
  documentsOf,
  findByIds,
  inPages,
  type ListOptions,
  listPage,
  type Page,
  type PageOptions,
  pagesOf,
} from "./paging.js";
export { parsed, withDefaults } from "./parsed.js";
export type * from "./ports/clock.js";
export type * from "./ports/database-snapshot.js";
export * from "./ports/document-store.js";
export type * from "./ports/feedback-store.js";
export type * from "./ports/jobs.js";
export type * from "./ports/model.js";
export type * from "./ports/prompt-store.js";
export type * from "./ports/retrieval.js";
export type * from "./ports/run-stores.js";
export type * from "./ports/tokenizer.js";
export { costOf, type Price, type Usage } from "./price.js";
export { saveAtExit } from "./process-end.js";
export { readConversation, refuseSystemTurns } from "./prompt/conversation.js";
export { definePrompt } from "./prompt/define-prompt.js";
export { type DotpromptEngine, dotpromptSource, hasLogic } from "./prompt/dotprompt.js";
export { fieldOrderOf, withFieldOrder } from "./prompt/field-order.js";
export { chunksVariable, inputVariables, optionalVariables, roleTemplate, variablesOf } from "./prompt/layout.js";
export * from "./prompt/prompt.js";
export { createRenderer, type Renderer, render, textOfInput } from "./prompt/render.js";
export { asText, compileTemplate, lookUp, type Syntax, type Template, type Variables } from "./prompt/template.js";
export { explainVariants, forModel, type VariantChoice } from "./prompt/variants/for-model.js";
export { idsFrom, type Random, seededRandom, shuffled } from "./random.js";
export { createRedactor, mapTexts, type PersonalData, personalData, redactionFailure, redactNow } from "./redaction.js";
export { checkExtras, isCredential, reasoningEfforts } from "./request-extras.js";
export type * from "./rollout.js";
export type * from "./run.js";
export { sourceRowColumn, sourceRowOf } from "./run.js";
export { scriptedModel } from "./scripted-model.js";
export { getsCandidate, type Served, type ServedVersion } from "./serving.js";
export { tooManyErrors } from "./too-many-errors.js";
export { messagesOfRounds, runToolLoop, type ToolOutcome, type ToolRound, toolLoop } from "./tool-loop.js";
export { reservedReplyTokens, withBudget } from "./with-budget.js";
export { within } from "./within.js";
export { withoutAddress } from "./without-address.js";
export { counted, percent, plainPercent, points } from "./wording.js";
