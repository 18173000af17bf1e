import { type Model, WhetstoneError } from "@x/core";
import * as z from "zod";

type Generating = Pick<Model, "generate">;

/** A language model of the AI SDK. It is typed loosely, so that any version of a provider fits. */
interface AiSdkModel {
  readonly specificationVersion: "v2" | "v3" | "v4";
  readonly provider: string;
  readonly modelId: string;
  doGenerate(options: never): PromiseLike<unknown>;
  doStream(options: never): PromiseLike<unknown>;
}

export type GivenModel = Generating | AiSdkModel;

export const givenModel = z.custom(
  (value) => ["generate", "doGenerate"].some((method) => typeof Object(value)[method] === "function"),
  'It needs a function "generate", or must be a language model of the AI SDK',
);

/** An adapted model remembers the settings that its server refused, so it is kept for later runs. */
const adapted = new WeakMap<AiSdkModel, Model>();

/** The adapter for the AI SDK is in `@x/models`, which is large. So it is optional, and loaded only for such a model. */
export async function modelOf(given: GivenModel): Promise<Generating> {
  if ("generate" in given) return given;
  const model = adapted.get(given) ?? (await (await loadModels()).resolveModel(given));
  adapted.set(given, model);
  return model;
}

async function loadModels() {
  try {
    const { resolveModel } = await import("@x/models");
    return { resolveModel };
  } catch (cause) {
    throw new WhetstoneError("RUNTIME_MISSING", "A model of the AI SDK needs @x/models, which cannot be loaded.", {
      place: { field: "model" },
      hint: "Install its tarball beside that of @x/strategies.",
      cause,
    });
  }
}
