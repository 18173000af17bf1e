import type { Model, ModelRequest, ModelResponse, Variables } from "@x/core";
import { outputOf, type Runner, withAddition } from "@x/runner";
import type { ProgramOptions } from "./program.js";
import type { PromptStep, TaskInput } from "./task.js";

/** What one row of a task is run with. */
export interface TaskSetup
  extends Pick<ProgramOptions, "name" | "beside">,
    Pick<TaskInput, "input" | "model" | "modelNamed" | "signal"> {
  readonly first: Runner;
  runnerNamed(name: string): Promise<Runner>;
  /** The row's values that this prompt may be given. */
  valuesFor(runner: Runner): Variables;
}

/** Makes what a task is given, and notes which prompt each of its calls came from. */
export function traceTask(setup: TaskSetup, counted: (model: Model) => Model) {
  const { first, signal } = setup;
  const steps: PromptStep[] = [];
  /** The prompts and models that the task asked for, which can fail without any call failing. */
  const requests: Promise<unknown>[] = [];
  const rendered: { prompt?: string; variables: Variables; lastText?: string }[] = [];

  function noted<T>(request: Promise<T>): Promise<T> {
    requests.push(request);
    return request;
  }

  /** A client of the task's own rebuilds the messages, so a call is known by the text that a prompt ended with. */
  const traced = (model: Model): Model => ({
    ...model,
    async generate(request, options) {
      const { prompt, variables } =
        rendered.findLast(({ lastText }) => request.messages.some(({ content }) => content === lastText)) ?? {};
      const response = await model.generate(request, options);
      steps.push({ prompt, variables, output: outputIn(response) });
      return response;
    },
  });

  async function render(name?: string | Variables, more?: Variables): Promise<ModelRequest> {
    const isNamed = typeof name === "string";
    const runner = isNamed ? await noted(setup.runnerNamed(name)) : first;
    const variables = { ...setup.valuesFor(runner), ...(isNamed ? more : name) };
    const request = await runner.render(variables, { signal });
    rendered.push({ prompt: isNamed ? name : setup.name, variables, lastText: request.messages.at(-1)?.content });
    return request;
  }

  const run: TaskInput["run"] = async (name, variables = {}, addition) => {
    const runner = await setup.runnerNamed(name);
    const request = withAddition(await runner.render(variables, { signal }), addition);
    const response = await runner.respond(request, { model: counted(setup.model), signal });
    // A later turn of a conversation is no answer to the variables alone.
    steps.push({
      prompt: name,
      variables: addition?.messages?.length ? undefined : variables,
      output: outputIn(response),
    });
    return { ...response, output: await outputOf(runner.prompt, response) };
  };

  const taskInput: TaskInput = {
    prompt: first.prompt,
    // A copy, because the same row goes to every candidate.
    input: structuredClone(setup.input),
    model: traced(counted(setup.model)),
    modelNamed: async (name) => traced(counted(await noted(setup.modelNamed(name)))),
    render,
    run: (...given) => noted(run(...given)),
    signal,
  };
  return { taskInput, steps, requests };
}

function outputIn({ text, toolCalls }: ModelResponse): string {
  return toolCalls?.length
    ? `${text}${JSON.stringify(toolCalls.map((call) => ({ [call.name]: call.arguments })))}`
    : text;
}
