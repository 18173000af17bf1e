import { type Budget, hashOf, type Prompt, type RetrieverLookup, withBudget } from "@x/core";
import {
  createRowRunner,
  normalizeInput,
  type Row,
  type RowResult,
  type RowRunner,
  type RunOptions,
} from "@x/evaluator";
import type { Subject } from "./search.js";

const ids = new WeakMap<Prompt, string>();

/** Tells prompts apart by their contents. */
function idOf(prompt: Prompt): string {
  const id = ids.get(prompt) ?? hashOf(prompt);
  ids.set(prompt, id);
  return id;
}

export function keyOf({ prompt, beside = {} }: Subject): string {
  return [prompt, ...Object.values(beside)].map(idOf).join();
}

/** `run` runs prompts on rows within `budget`, and no prompt on one row twice. `failures` tells of rows left unscored. */
export function createTrials(options: RunOptions & { budget: Budget }) {
  const { model, judge = model, retrievers, modelNamed, budget } = options;
  const running: RunOptions = {
    ...options,
    model: withBudget(model, budget),
    judge: withBudget(judge, budget),
    modelNamed: modelNamed && (async (name) => withBudget(await modelNamed(name), budget)),
    retrievers: retrievers && leavingQueryOut(retrievers),
  };
  const runs = new Map<string, { runner: RowRunner; results: Map<Row, RowResult> }>();

  async function run({ prompt, beside }: Subject, rows: readonly Row[]): Promise<RowResult[]> {
    const key = keyOf({ prompt, beside });
    const { runner, results } = runs.get(key) ?? {
      runner: createRowRunner(prompt, { ...running, beside }),
      results: new Map(),
    };
    runs.set(key, { runner, results });
    for (const result of await runner(rows.filter((row) => !results.has(row)))) results.set(result.row, result);
    return rows.map((row) => results.get(row) as RowResult);
  }

  function failures(): string | undefined {
    const all = [...runs.values()].flatMap(({ results }) => [...results.values()]);
    const errors = all.flatMap(({ error }) => error ?? []);
    if (!errors[0]) return undefined;
    const effect = errors.length > 0.1 * all.length ? ", which cut it short: it may have missed a better prompt" : "";
    return `${errors.length} of the ${all.length} answers that the search asked for failed${effect}. The first failure: ${errors[0].message}`;
  }

  return { run, failures };
}

/** A training row is its own nearest example, and would be shown its answer. No unseen row has that help. */
function leavingQueryOut(lookUp: RetrieverLookup): RetrieverLookup {
  return async (id) => {
    const retriever = await lookUp(id);
    return {
      id,
      classifier: retriever.classifier?.bind(retriever),
      async index(texts, options) {
        const nearest = await retriever.index(texts, options);
        return async (query, count, call) => {
          const positions = await nearest(query, count + 1, call);
          return positions.filter((at) => normalizeInput(texts[at] ?? "") !== normalizeInput(query)).slice(0, count);
        };
      },
    };
  };
}
