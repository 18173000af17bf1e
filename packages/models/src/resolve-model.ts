import { checkExtras, type Model, WhetstoneError } from "@x/core";
import { connectionOf } from "./ai-sdk/connection.js";
import { adaptModel } from "./ai-sdk/from-ai-sdk.js";
import type { AiSdkModel } from "./ai-sdk/types.js";
import { withExtras } from "./extras.js";
import { hostedModel } from "./hosted/hosted-model.js";
import { findServer } from "./hosted/server.js";
import { listPrice } from "./list-price.js";
import { localModel } from "./local/local-model.js";
import type { ModelOptions } from "./options.js";
import { parseSpec, withoutTier } from "./parse-spec.js";
import { withReasoningApart } from "./reasoning.js";
import { withLabels } from "./with-labels.js";

/** A small model that runs on the CPU, with no key and no server. */
export const defaultModel = "local:HuggingFaceTB/SmolLM2-135M-Instruct";

/** The model that `spec` names or is. Nothing is contacted or downloaded until it is called. */
export async function resolveModel(spec: string | Model | AiSdkModel, options: ModelOptions = {}): Promise<Model> {
  checkExtras(options, "options");
  const model = typeof spec === "string" ? await fromSpec(spec, options) : fromObject(spec, options);
  const priced = [model.id, withoutTier(model.id)].find((id) => Object.hasOwn(options.prices ?? {}, id));
  const own = priced === undefined ? undefined : options.prices?.[priced];
  // A `Model` of the user's own may be anything, whatever its id says.
  const price =
    own ??
    (model === spec || model.price
      ? undefined
      : await listPrice({ id: withoutTier(model.id), endpoint: model.endpoint }));
  return withExtras(withReasoningApart({ ...plain(model), ...(price && { price }) }), options);
}

async function fromSpec(spec: string, options: ModelOptions): Promise<Model> {
  const { kind, name } = parseSpec(spec, ["openai", "anthropic", "local"], "a model");
  const own = withoutTier(name);
  const model =
    kind === "local"
      ? localModel(own, options)
      : withLabels(await hostedModel(kind, own, findServer(kind, withoutTier(spec), options)));
  // The id keeps the tier, since it chooses a prompt's variant.
  return own === name ? model : { ...plain(model), id: model.id + name.slice(own.length) };
}

function fromObject(model: Model | AiSdkModel, options: ModelOptions): Model {
  if (typeof model === "object" && model !== null) {
    if ("doGenerate" in model) return withLabels(adaptModel(model, connectionOf(model, options)));
    if (typeof model.generate === "function" && typeof model.id === "string") return model;
  }
  throw new WhetstoneError("UNKNOWN_MODEL", "This value is not a model.", {
    hint: 'Give a name such as "openai:NAME", an AI SDK language model, or an object with "id" and "generate".',
  });
}

/** Members are bound one by one, as the model may be an instance of a class. */
function plain(model: Model): Model {
  const { id, endpoint, concurrency, price, holdsAnswers } = model;
  const [generate, stream, load] = [model.generate.bind(model), model.stream?.bind(model), model.load?.bind(model)];
  return { id, endpoint, concurrency, price, holdsAnswers, generate, stream, load };
}
