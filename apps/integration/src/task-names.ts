import { isWhetstoneError, type Model, type Prompt } from "@x/core";
import { type ProgramOptions, unknownPrompt } from "@x/evaluator";
import type { UsedFeedback } from "./feedback/used-feedback.js";
import { loadPrompt, type SourceContext } from "./sources.js";

interface Asker {
  readonly model: Model;
  readonly name?: string;
  readonly feedback: UsedFeedback;
  warn(warning: string): void;
}

/** Finds the prompts and models that a task names beside the run's own. Each is found once, so both sides get the same. */
export function namesFor(context: SourceContext, { model, name, feedback, warn }: Asker): ProgramOptions {
  const [prompts, models] = [new Map<string, Promise<Prompt>>(), new Map<string, Promise<Model>>()];
  const once =
    <T>(found: Map<string, T>, find: (key: string) => T) =>
    (key: string) =>
      found.get(key) ?? (found.set(key, find(key)).get(key) as T);
  return {
    promptNamed: once(prompts, async (wanted) => {
      const labels = await context.registry.labels(wanted).catch((error) => {
        throw isWhetstoneError(error, "NOT_FOUND") ? unknownPrompt(wanted, [name ?? ""]) : error;
      });
      const { prompt, version } = await loadPrompt(
        context,
        labels.production ? `${wanted}@production` : wanted,
        async () => model.id,
      );
      await feedback.admitPrompts([prompt]);
      warn(`The task also uses "${wanted}", and gets version ${version?.number} from the store.`);
      return prompt;
    }),
    modelNamed: once(models, async (wanted) => {
      const provider = /^(?:openai|anthropic):/.exec(model.id)?.[0];
      if (model.id === `${provider ?? ""}${wanted}`) return model;
      if (provider) return context.models.model(provider + wanted);
      warn(
        `The task asked for the model "${wanted}". The run has no provider to pass that to, so ${model.id} answers.`,
      );
      return model;
    }),
  };
}
