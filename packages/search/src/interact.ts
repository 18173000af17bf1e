import { isWhetstoneError, type Message, messageOf, messagesOfRounds, type ToolCall, toolLoop } from "@x/core";
import * as z from "zod";
import { isRejection, jsonSchemaOf, type Rejection, reject } from "./answer.js";
import { checkCounts, checkSchema } from "./check.js";
import { type QueryOptions, querySpace, type Reply } from "./query.js";
import { branch, compute, perform } from "./strategy.js";
import type { Cancellable, Space, Strategy } from "./types.js";

export interface InteractStats {
  /** Answers that could not be read, or that `check` turned down. */
  readonly rejected: number;
  /** Messages of the model that called tools, however many each. */
  readonly toolRounds: number;
}

export interface SearchTool<Arguments = unknown> {
  readonly description?: string;
  readonly parameters: z.ZodType<Arguments>;
  /** Gives a value, a promise or a strategy. The model is told what it rejects or throws. */
  run(input: Arguments, options: Cancellable): unknown;
}

/** Infers the type of a tool's input from its schema. */
export function tool<Arguments>(definition: SearchTool<Arguments>): SearchTool<Arguments> {
  return definition;
}

export interface InteractOptions<Answer, Checked> {
  /** The query that opens the conversation. A function may vary it from turn to turn. */
  readonly ask: QueryOptions<Answer> | ((stats: InteractStats) => QueryOptions<Answer>);
  /** Gives the result or `reject(feedback)`: directly, as a promise or as a strategy. Default: the answer itself. */
  readonly check?: (answer: Answer, context: InteractStats & Cancellable) => Checked;
  readonly tools?: Readonly<Record<string, SearchTool>>;
  /** The most rejections to feed back. One more ends the path. Default: 3. */
  readonly maxRejections?: number;
  /** Default: 8. */
  readonly maxToolRounds?: number;
}

type Accepted<Checked> = Exclude<Checked extends Strategy<infer T> ? T : Awaited<Checked>, Rejection>;

export interface Interaction<T> extends InteractStats {
  readonly value: T;
  /** The conversation after the prompt. */
  readonly messages: readonly Message[];
}

/** Converses until an answer passes. Each turn is a branch, so a policy can go back and try another reply. */
export function* interact<Answer = string, Checked = Answer>({
  ask,
  check,
  tools = {},
  maxRejections = 3,
  maxToolRounds = 8,
}: InteractOptions<Answer, Checked>): Strategy<Interaction<Accepted<Checked>>> {
  checkCounts({ maxRejections, maxToolRounds });
  for (const [name, { parameters }] of Object.entries(tools)) checkSchema(parameters, `The parameters of "${name}"`);
  const messages: Message[] = [];
  const offered = () =>
    Object.entries(tools).map(([name, { description, parameters }]) => ({
      name,
      description,
      parameters: jsonSchemaOf(parameters),
    }));
  for (let rejected = 0, toolRounds = 0; ; ) {
    const { reply, rounds } = yield* toolLoop({
      mostRounds: maxToolRounds - toolRounds,
      *ask(done) {
        const asked = typeof ask === "function" ? ask({ rejected, toolRounds: toolRounds + done.length }) : ask;
        const turn = querySpace(asked, { history: [...messages, ...messagesOfRounds(done)], tools: offered });
        const { response, parsed } = yield* branch(turn as Space<Reply<Answer>>);
        return { ...response, parsed };
      },
      *call(call, { text }) {
        const result = yield* callTool(tools, call);
        const outcome = isRejection(result) ? { error: result.feedback } : { result };
        const step = { tool: call.name, arguments: call.arguments, reasoning: text || undefined, ...outcome };
        yield { kind: "step" as const, step };
        return outcome;
      },
    });
    const { text, toolCalls, parsed } = reply;
    if (toolCalls?.length) return yield* giveUp("maxToolRounds");
    toolRounds += rounds.length;
    const stats = { rejected, toolRounds };
    messages.push(...messagesOfRounds(rounds));
    messages.push({ role: "assistant", content: text });
    let outcome: unknown = parsed;
    if (check && !isRejection(parsed)) {
      outcome = yield* perform<unknown>((options) => check(parsed as Answer, { ...stats, ...options }));
      yield { kind: "step", step: { tool: "check", error: isRejection(outcome) ? outcome.feedback : undefined } };
    }
    if (!isRejection(outcome)) return { value: outcome as Accepted<Checked>, ...stats, messages };
    if (++rejected > maxRejections) return yield* giveUp("maxRejections");
    messages.push({ role: "user", content: outcome.feedback });
  }
}

function* giveUp(limit: string): Strategy<never> {
  return (yield { kind: "fail", reason: limit, limit }) as never;
}

function* callTool(tools: Readonly<Record<string, SearchTool>>, call: ToolCall): Strategy<unknown> {
  const found = Object.hasOwn(tools, call.name) ? tools[call.name] : undefined;
  if (!found) return reject(`There is no tool "${call.name}". The tools are: ${Object.keys(tools).join(", ")}.`);
  // Parsed on each use, because a remembered input would be shared with a tool that may change it.
  const parse = () => found.parameters.safeParse(structuredClone(call.arguments));
  const faults = yield* compute(() => {
    const { error } = parse();
    return error && z.prettifyError(error);
  });
  if (faults) return reject(`Correct the arguments:\n${faults}`);
  try {
    return yield* perform((options) => found.run(parse().data, options));
  } catch (error) {
    // These are faults of the program, which the model cannot mend.
    if (isWhetstoneError(error)) throw error;
    return reject(messageOf(error));
  }
}
