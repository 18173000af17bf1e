import { type ModelRequest, type ModelResponse, type ModelSettings, WhetstoneError } from "@x/core";
import * as z from "zod";
import { type BuiltPrompt, createAssembler } from "../build/assemble.js";
import { oneCallCue } from "../build/build-prompt.js";
import { type BuildOptions, buildOptions, repeats } from "../build/options.js";
import { check, having } from "../check.js";
import { type Procedure, strategyOf } from "../strategies.js";
import { type GivenModel, givenModel, modelOf } from "./given-model.js";
import { react } from "./react.js";
import { type Outcome, outcomeOf, type Session } from "./session.js";
import { type SubAnswer, subQuestions } from "./sub-questions.js";
import type { RunnableTool, ToolStep } from "./tools.js";
import { type Votes, vote } from "./vote.js";

export interface RunOptions extends BuildOptions {
  /** Any object with `generate`, or a language model of the AI SDK. */
  readonly model: GivenModel;
  readonly settings?: ModelSettings;
  readonly tools?: readonly RunnableTool[];
  /** The size of a full vote. */
  readonly samples?: number;
  /** The most sub-questions, or uses of a tool. */
  readonly steps?: number;
  /** Ends a vote once its winner is certain. Default: true. */
  readonly stopEarly?: boolean;
  /** Answers with the same key are one answer in a vote. */
  readonly voteKey?: (answer: string) => string;
  readonly signal?: AbortSignal;
}

export interface StrategyCall extends Omit<BuiltPrompt, "messages"> {
  readonly request: ModelRequest;
  readonly response: ModelResponse;
}

export interface StrategyResult extends Outcome {
  /** Every call of the model, in the order in which they were made. */
  readonly calls: readonly StrategyCall[];
  readonly votes?: Votes;
  readonly subAnswers?: readonly SubAnswer[];
  readonly toolSteps?: readonly ToolStep[];
}

const runOptions = buildOptions.extend({
  model: givenModel,
  settings: z.object({}).optional(),
  samples: repeats.optional(),
  steps: repeats.optional(),
  stopEarly: z.boolean().optional(),
  voteKey: having("call").optional(),
  signal: having("throwIfAborted").optional(),
});

/** Answers a question by a strategy, with as many calls as it takes. A call that fails fails the run. */
export async function runStrategy(options: RunOptions): Promise<StrategyResult> {
  check(runOptions, options);
  const { settings = {}, tools = [], signal } = options;
  const assembler = createAssembler(options);
  const { name, scaffold } = assembler.strategy;
  const procedure = procedureOf(options);
  if ((procedure?.kind === "tools") !== tools.length > 0) {
    const problem = tools.length > 0 ? "runs no tools" : "needs tools";
    throw new WhetstoneError("INVALID_ARGUMENT", `The strategy "${name}" ${problem}.`, {
      place: { field: "tools" },
      hint: tools.length > 0 ? 'Use "react".' : "Pass [{ name, parameters, execute }].",
    });
  }

  const model = await modelOf(options.model);
  const calls: StrategyCall[] = [];
  let made = 0;
  const session: Session = {
    ...assembler,
    settings,
    signal,
    async ask(cue, { turns, settings: own, sample } = {}) {
      signal?.throwIfAborted();
      const at = made++;
      const { messages, ...built } = assembler.assemble(cue, turns);
      const request = { messages, settings: { ...settings, ...own }, sample };
      const response = await model.generate(request, { signal });
      calls[at] = { ...built, request, response };
      return response;
    },
  };

  if (procedure?.kind === "vote") return { ...(await vote(session, { ...options, ...procedure })), calls };
  if (procedure?.kind === "sub-questions") return { ...(await subQuestions(session, procedure)), calls };
  if (procedure?.kind === "tools") return { ...(await react(session, { ...procedure, tools })), calls };
  const outcome = outcomeOf(await session.ask(oneCallCue(assembler)));
  if (scaffold !== undefined) return { ...outcome, calls };
  // No marker was asked for, so the reply is the answer whatever it says.
  return {
    ...outcome,
    answer: outcome.reply.trim(),
    finish: outcome.finish === "cut-off" ? "cut-off" : "answered",
    calls,
  };
}

type Sizes = Pick<RunOptions, "strategy" | "samples" | "steps">;

/** The most calls that `runStrategy` makes with these options. */
export function mostCalls({ strategy, samples, steps }: Sizes): number {
  check(runOptions.pick({ strategy: true, samples: true, steps: true }), { strategy, samples, steps });
  const procedure = procedureOf({ strategy, samples, steps });
  if (!procedure) return 1;
  if (procedure.kind === "vote") return procedure.samples;
  return procedure.steps + (procedure.kind === "tools" ? 1 : 2);
}

function procedureOf({ strategy, samples, steps }: Sizes): Procedure | undefined {
  const { name, procedure } = strategyOf(strategy);
  for (const [field, value] of Object.entries({ samples, steps })) {
    if (value === undefined || (procedure && field in procedure)) continue;
    throw new WhetstoneError("INVALID_ARGUMENT", `The strategy "${name}" has no ${field}.`, { place: { field } });
  }
  if (procedure?.kind === "vote") return { ...procedure, samples: samples ?? procedure.samples };
  return procedure && { ...procedure, steps: steps ?? procedure.steps };
}
