import type { CallOptions, ModelRequest, ServedVersion, Variables } from "@x/core";
import { createRenderer, limits, refuseSystemTurns, WhetstoneError } from "@x/core";
import { checkInput } from "@x/versioning";
import type { ServingContext } from "./context.js";
import { runnerFor } from "./runners.js";

export interface RenderOptions extends CallOptions {
  /** The id of the model whose variant to render. Default: the main model's. */
  readonly model?: string;
  readonly trusted?: readonly string[];
}

/** Renders as a client would: nothing is screened or recorded. */
export async function renderVersion(
  context: ServingContext,
  version: ServedVersion,
  variables: Variables,
  { model, signal, trusted = [] }: RenderOptions = {},
): Promise<ModelRequest> {
  const { prompt, render } = runnerFor(context.models, version, model ?? (await context.models.modelId()));
  refuseSystemTurns(prompt, variables, [...trusted, ...context.settings.current.screening.trusted]);
  await checkInput(prompt, variables);
  // A strategy makes several requests, which `createRenderer` refuses and a runner does not.
  const renderer = prompt.strategy ? await createRenderer(prompt) : render;
  // A long value in a template that repeats it can pass the longest string that there can be.
  const request = await (async () => renderer(variables, { signal }))().catch((error) => {
    if (!(error instanceof RangeError)) throw error;
  });
  const length = request?.messages.reduce((sum, { content }) => sum + content.length, 0) ?? 0;
  if (request && length <= limits.renderedLength) return request;
  throw new WhetstoneError("LIMIT_EXCEEDED", `A rendered prompt may have ${limits.renderedLength} characters.`);
}
