import type { Prompt } from "@x/core";
import {
  type CallOptions,
  chunksVariable,
  hashOf,
  isWhetstoneError,
  type ModelRequest,
  type ModelResponse,
  refuseSystemTurns,
  type Variables,
} from "@x/core";
import { jsonOf } from "@x/formats";
import type { Runner } from "@x/runner";
import { groundingOf, outputOf, schemaFor, sourcesOf } from "@x/runner";
import { checkInput } from "@x/versioning";
import type { ServingConfig } from "./config.js";
import type { Draft } from "./draft.js";
import { blocked, type IsKnown, screen, screenInput } from "./screen.js";
import type { Execution } from "./types.js";

type Screening = ServingConfig["screening"];

interface Screen {
  readonly screening: Screening;
  readonly trusted?: readonly string[];
  readonly flagged: Set<string>;
  /** The variable that holds retrieved chunks. */
  readonly chunks?: string;
}

const mostRemembered = 10_000;

/** A conversation is sent again at each turn. Where injections are only recorded, an earlier turn is not flagged anew. */
function flaggedBefore(draft: Draft, flagged: Set<string>): IsKnown {
  return (text, value) => {
    const key = hashOf([draft.name, draft.user, text]);
    if (flagged.has(key) && Array.isArray(value)) return true;
    if (flagged.size >= mostRemembered) flagged.clear();
    flagged.add(key);
    // Another process may have flagged it, and the store keeps one feedback of an id.
    if (draft.user !== undefined && Object.values(draft.input?.values ?? {}).some(Array.isArray)) draft.flagKey = key;
    return false;
  };
}

/** Screens the draft's input, which then holds what the model gets. Returns the variables that were redacted. */
export function screenDraft(draft: Draft, { screening, trusted, flagged, chunks }: Screen): Variables | undefined {
  if (!draft.input) return undefined;
  const isKnown = screening.input === "record" ? flaggedBefore(draft, flagged) : undefined;
  const redacted = screenInput(draft.input.values, screening, draft.flags, trusted, { isKnown, chunks });
  if (redacted) draft.input = { ...draft.input, values: { ...draft.input.values, ...redacted } };
  return redacted;
}

/** Checks, screens and renders. `variables` are the caller's own values, of which the draft has the JSON. */
export async function requestFor(
  draft: Draft,
  { prompt, render }: Runner,
  variables: Variables,
  options: Screen & CallOptions,
): Promise<ModelRequest> {
  const { screening, trusted = [], signal } = options;
  refuseSystemTurns(prompt, variables, [...trusted, ...screening.trusted]);
  const redacted = screenDraft(draft, prompt.context ? { ...options, chunks: chunksVariable(prompt) } : options);
  if (draft.flags[0] && screening.input === "block") throw blocked(draft.flags[0]);
  if (prompt.inputSchema) await checkInput(prompt, variables);
  const request = await render(redacted ? { ...variables, ...redacted } : variables, { signal });
  if (prompt.context) draft.sources = sourcesOf(request);
  return request;
}

type Answer = Pick<Execution, "text" | "output" | "toolCalls">;

/** Screens an answer, and parses and validates it where there is a schema. */
export async function checkAnswer(
  draft: Draft,
  response: Pick<ModelResponse, "text" | "toolCalls" | "finishReason">,
  prompt: Pick<Prompt, "outputSchema" | "settings" | "context">,
  screening: Screening,
): Promise<Answer> {
  const { flags } = draft;
  const before = flags.length;
  draft.output = response.text;
  const toolCalls = (response.toolCalls ?? []).map((call) => ({
    ...call,
    arguments: screen(call.arguments, "toolCalls", screening, flags),
  }));
  const wanted = schemaFor(prompt, response);
  const parsed = wanted && jsonOf(response.text);
  // Redacting within the values keeps JSON whole.
  const clean = screen(parsed === undefined ? response.text : parsed, "output", screening, flags);
  const text = parsed === undefined ? String(clean) : clean === parsed ? response.text : JSON.stringify(clean);
  draft.output = text;
  const flag = flags[before];
  if (flag && screening.output === "block") throw blocked(flag);
  if (draft.sources) draft.grounding = groundingOf(prompt, draft.sources, text);
  if (!wanted && !prompt.settings?.labels) return { text, toolCalls };
  try {
    return { text, output: await outputOf(prompt, { ...response, text }), toolCalls };
  } catch (error) {
    if (isWhetstoneError(error, "INVALID_OUTPUT"))
      draft.fault = wanted && parsed === undefined ? "PARSE_ERROR" : "VALIDATION_FAILED";
    throw error;
  }
}
