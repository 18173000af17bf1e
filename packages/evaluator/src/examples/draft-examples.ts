import {
  asText,
  failureIn,
  forModel,
  isWhetstoneError,
  limits,
  type Model,
  type ModelResponse,
  messageOf,
  type Prompt,
  render,
  seededRandom,
  shuffled,
  variablesOf,
  WhetstoneError,
} from "@x/core";
import { jsonValuesIn } from "@x/formats";
import { isObject } from "../data/table.js";
import { excerpt } from "../report/excerpt.js";
import { normalizeInput } from "../row.js";
import { normalizeAnswer } from "../scorers/normalize.js";
import { isFatal } from "../task/fatal.js";
import { draftMark } from "./mark.js";
import { draftRequest, styles } from "./request.js";

export interface DraftOptions {
  readonly model: Model;
  readonly count: number;
  /** The possible answers. Each gets an equal share of the rows. */
  readonly labels?: readonly string[];
  /** The most model calls. Default: twice what a model that makes no mistake needs. */
  readonly calls?: number;
  readonly seed?: number;
  readonly signal?: AbortSignal;
  readonly onRows?: (drafted: number) => void;
}

export interface Drafts {
  /** The prompt's variables, `expected`, and `label_source`, which reads `model-labelled`. */
  readonly records: readonly Record<string, unknown>[];
  /** Why there are fewer than were asked for. */
  readonly shortfall?: string;
}

const rowsPerCall = 8;
/** After this many replies running without a new row, more calls would be wasted. */
const patience = 4;

/** Has a model write distinct rows for a prompt. Throws when it yields none. */
export async function draftExamples(given: Prompt, options: DraftOptions): Promise<Drafts> {
  const { model, count, labels, seed = 0, signal } = options;
  const prompt = { ...forModel(given, model.id), strategy: undefined };
  const variables = variablesOf(prompt);
  check(variables, options);
  const shares = (labels ?? [undefined]).map((label, at, all) => ({
    label,
    left: Math.ceil((count - at) / all.length),
    tries: 0,
  }));
  const { calls = 2 * shares.reduce((sum, share) => sum + Math.ceil(share.left / rowsPerCall), 0) } = options;
  const random = seededRandom(seed);
  const order = shuffled(styles, random);
  const textOf = (values: Record<string, unknown>) => variables.map((name) => asText(values[name] ?? "")).join("\n");
  const keyOf = (values: Record<string, unknown>) => normalizeInput(textOf(values));
  const seen = new Set(prompt.examples?.pool.map((example) => keyOf(example.input)));
  const records: Record<string, unknown>[] = [];
  const tally = { calls: 0, barren: 0, repeats: 0, fruitless: 0 };
  let failure: unknown;

  while (records.length < count && tally.calls < calls && tally.fruitless < patience) {
    // Labels take turns, so that one which the model cannot write for starves no other.
    const share = shares.filter(({ left }) => left > 0).reduce((a, b) => (b.tries < a.tries ? b : a));
    const { label } = share;
    const asked = Math.min(rowsPerCall, share.left);
    const alike = records.filter((record) => label === undefined || record.expected === label).slice(-100);
    const messages = draftRequest(prompt, {
      count: asked,
      keys: [...variables, "expected"],
      label,
      labels,
      style: [0, 1, 2]
        .map((at) => order[(3 * tally.calls + at) % order.length])
        .slice(0, asked)
        .join("; others "),
      avoid: shuffled(alike, random)
        .slice(0, 12)
        .map((record) => excerpt(textOf(record), 80)),
    });
    const before = records.length;
    share.tries++;
    try {
      const request = { messages, settings: { temperature: 0.9 }, wholeReply: true, sample: tally.calls++ };
      const reply = await model.generate(request, { signal });
      requireAnswer(reply, model);
      for (const record of jsonValuesIn(reply.text)
        .flatMap(objectsIn)
        .flatMap((object) => recordOf(object, prompt, label) ?? [])) {
        if (seen.has(keyOf(record))) tally.repeats++;
        else if (share.left > 0) {
          seen.add(keyOf(record));
          records.push(record);
          share.left--;
        }
      }
    } catch (error) {
      signal?.throwIfAborted();
      failure = error;
      if (isFatal(error) || isWhetstoneError(error, "MODEL_UNREACHABLE")) break;
    }
    tally.fruitless = records.length > before ? 0 : tally.fruitless + 1;
    if (records.length === before) tally.barren++;
    options.onRows?.(records.length);
  }

  if (records.length === count) return { records };
  if (records.length === 0 && failure) throw failure;
  const problem = `${model.id} yielded ${records.length} of the ${count} rows asked for. Calls: ${tally.calls}; with no usable new row: ${tally.barren}; repeated rows dropped: ${tally.repeats}.`;
  const usual =
    tally.barren > 0 || tally.repeats > 0 ? "Use a stronger model, or raise the budget." : "Raise the budget.";
  if (records.length === 0) throw new WhetstoneError("MODEL_FAILED", problem, { hint: "Use a stronger model." });
  return { records, shortfall: `${problem} ${failure ? `The last error: ${messageOf(failure)}` : usual}` };
}

function requireAnswer(reply: ModelResponse, model: Model): void {
  const failure = failureIn(reply);
  if (!failure) return;
  // The failure's own hint is about the user's prompt, whose settings this request does not use.
  throw new WhetstoneError("MODEL_FAILED", `${model.id} drafted no rows. ${failure.problem}`, {
    hint: "Draft them with another model.",
  });
}

/** The row that an object of a reply makes, if it fills the prompt and has the answer that was asked for. */
function recordOf(object: Record<string, unknown>, prompt: Prompt, label?: string) {
  const variables = variablesOf(prompt);
  const field = (name: string) => (Object.hasOwn(object, name) ? (object[name] ?? undefined) : undefined);
  const input = Object.fromEntries(variables.map((name) => [name, field(name)]));
  try {
    // A dotprompt template needs an engine; a value that it lacks is still caught on the next line.
    if (!prompt.dotprompt) render({ ...prompt, examples: undefined, context: undefined, roles: undefined }, input);
    const texts = variables.map((name) => asText(input[name]));
    // A weak model hands back the template, a key or dots where a value should be.
    const isFiller = (text: string) =>
      [...variables, "expected"].some(
        (name) => text.includes(`{${name}}`) || normalizeAnswer(text) === normalizeAnswer(name),
      );
    if (texts.some(isFiller) || !/[\p{L}\p{N}\p{So}]/u.test(texts.join(""))) return undefined;
    const answer = asText(field("expected") ?? label ?? "").trim();
    if (!answer || (label !== undefined && normalizeAnswer(answer) !== normalizeAnswer(label))) return undefined;
    return { ...input, expected: label ?? answer, [draftMark.column]: draftMark.value };
  } catch (error) {
    if (isWhetstoneError(error)) return undefined;
    throw error;
  }
}

function check(variables: readonly string[], { count, labels, calls = 1 }: DraftOptions): void {
  if (!Number.isInteger(count) || count < 1 || count > limits.dataRows) {
    throw new WhetstoneError("INVALID_ARGUMENT", `The count must be from 1 to ${limits.dataRows}, not ${count}.`);
  }
  if (!(calls >= 1)) throw new WhetstoneError("BUDGET_TOO_SMALL", "Drafting rows takes at least one call.");
  if (labels && (labels.length === 0 || new Set(["", ...labels.map(normalizeAnswer)]).size <= labels.length)) {
    throw new WhetstoneError("INVALID_ARGUMENT", "The labels must differ, and none may be blank.");
  }
  if (variables.length === 0 || variables.includes("expected") || variables.includes(draftMark.column)) {
    throw new WhetstoneError("INVALID_PROMPT", "Rows cannot be drafted for this prompt's variables.", {
      hint: `It needs at least one, such as {{text}}, and none named "expected" or "${draftMark.column}".`,
    });
  }
}

/** Every object in a value, at any depth, since models wrap their rows in lists and in other objects. */
function objectsIn(value: unknown): Record<string, unknown>[] {
  if (typeof value !== "object" || value === null) return [];
  const inner = Object.values(value).flatMap(objectsIn);
  return isObject(value) ? [...inner, value] : inner;
}
