import type {
  CallOptions,
  DotpromptEngine,
  Model,
  ModelRequest,
  Prompt,
  PromptInput,
  Renderer,
  RetrieverLookup,
  Variables,
} from "@x/core";
import { createRenderer, definePrompt, failureIn, forModel } from "@x/core";
import { examplesOf, withContext } from "./context.js";
import { checkOf, outputOf } from "./output.js";
import { withRoles } from "./roles.js";
import { respondBy } from "./strategy.js";
import type { Response, ToolRunner } from "./tools.js";
import { respondWithTools } from "./tools.js";

export interface RunnerOptions {
  /** Finds the retriever that a prompt names for its nearest examples. */
  readonly retrievers?: RetrieverLookup;
  /** Renders prompts of the syntax `dotprompt`. */
  readonly dotprompt?: DotpromptEngine;
  /** Stops the indexing of examples, for every caller of this runner. */
  readonly signal?: AbortSignal;
}

/** The steps of running one prompt. Evaluation and serving take them one by one, and put their own in between. */
export interface Runner {
  /** The variant that this runner's model gets. */
  readonly prompt: Prompt;
  /** Compiles the templates and the schema and indexes the examples now, rather than at first use. */
  load(): Promise<void>;
  /** For a prompt with a strategy, this gives the request that the strategy starts from. */
  readonly render: Renderer;
  /** Makes one call, or those of the prompt's strategy. With `tools`, it goes on until the model calls no more of them. */
  respond(
    request: ModelRequest,
    call: { readonly model: Model; readonly tools?: ToolRunner } & CallOptions,
  ): Promise<Response>;
}

/** @param modelId Chooses the variant, as in `openai:gpt-5.4-mini`. */
export function createRunner(given: Prompt, modelId: string, options: RunnerOptions = {}): Runner {
  const prompt = forModel(given, modelId);
  const { strategy, outputSchema } = prompt;
  const { retrievers, dotprompt, signal } = options;
  let renderer: Renderer | undefined;
  let building: Promise<Renderer> | undefined;

  /** What the renderer gets: the runner itself sees to a strategy, a context and roles. */
  function bare(): Prompt {
    if (!strategy && !prompt.context && !prompt.roles) return prompt;
    return definePrompt({
      ...prompt,
      strategy: undefined,
      context: undefined,
      roles: undefined,
      examples: examplesOf(prompt),
    });
  }

  /** After a failure, the next caller tries again. */
  async function build(): Promise<Renderer> {
    building ??= createRenderer(bare(), { retrievers, dotprompt, signal })
      .then((render) => withContext(prompt, withRoles(prompt, render)))
      .finally(() => {
        building = undefined;
      });
    renderer = await building;
    return renderer;
  }

  return {
    prompt,
    load: async () => void (await Promise.all([renderer ?? build(), outputSchema && checkOf(outputSchema)])),
    render: (variables, call) => renderer?.(variables, call) ?? build().then((render) => render(variables, call)),
    respond(request, { tools, ...call }) {
      if (strategy) return respondBy(strategy, request, { ...call, tools });
      return tools && request.tools
        ? respondWithTools(request, { ...call, tools })
        : call.model.generate(request, { signal: call.signal });
    },
  };
}

export interface Reply extends Response {
  /** The parsed and validated JSON, where the prompt has an `outputSchema` and the model called no tool. */
  readonly output?: unknown;
}

/** Takes all the steps once. A reply that is no answer, such as a refusal, is an error here. */
export async function runPrompt(
  prompt: PromptInput,
  variables: Variables,
  { model, tools, ...options }: RunnerOptions & { readonly model: Model; readonly tools?: ToolRunner },
): Promise<Reply> {
  const { signal } = options;
  const runner = createRunner(definePrompt(prompt), model.id, options);
  const response = await runner.respond(await runner.render(variables, { signal }), { model, signal, tools });
  const failure = failureIn(response);
  if (failure) throw failure;
  return { ...response, output: await outputOf(runner.prompt, response) };
}
