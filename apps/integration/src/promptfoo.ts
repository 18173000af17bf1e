import { readPromptfoo } from "@x/promptfoo";
import { loadExport } from "@x/tasks";
import { type GridContext, type GridOptions, type GridResult, runGrid } from "./grid.js";

export interface PromptfooOptions extends Omit<GridOptions, "data" | "task" | "model"> {
  /** Stand in for the configuration's providers. */
  readonly models?: GridOptions["models"];
  /** Default: `below:1`, so that any test that fails counts, as in promptfoo. */
  readonly failOn?: readonly string[];
}

export async function testPromptfoo(
  context: GridContext,
  file: string,
  options: PromptfooOptions,
): Promise<GridResult> {
  const { models } = context;
  const suite = await readPromptfoo(file, {
    trust: options.allowCode ? { load: loadExport } : undefined,
    models: options.models && (await Promise.all(options.models.map((each) => models.model(each)))),
    optionsFor: models.optionsFor,
    env: models.optionsFor("openai:").env,
  });
  // A grader that the configuration names may need a key or trust, which only a test with a judge should ask for.
  const isGraded = suite.tests.records.some(({ values }) =>
    /rubric|grade|factuality|g-eval|relevance|context-|refusal/.test(JSON.stringify(values)),
  );
  const first = suite.pairings.find(({ model }) => model)?.model;
  const judge =
    options.judge ?? (isGraded && !options.models ? await suite.judge() : undefined) ?? first ?? (await models.model());
  const entries = suite.pairings.map(({ prompt, source, provider, model, task }) => ({
    ...{ prompt, task, modelName: provider, source: { template: source.trim() === "" ? prompt : source } },
    model: model ?? {
      id: provider,
      price: { input: 0, output: 0 },
      generate: () => Promise.reject(new Error("The provider is no model.")),
    },
  }));
  return runGrid(context, entries, {
    ...options,
    data: suite.tests,
    judge,
    repeat: options.repeat ?? suite.repeat,
    failOn: options.failOn ?? ["below:1"],
  });
}
