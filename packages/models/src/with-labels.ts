import type { Model, ModelRequest, ModelResponse } from "@x/core";
import { jsonOf } from "@x/formats";

/** Asks a server for one of `settings.labels` as a structured output, and gives the label alone as the text. */
export function withLabels(model: Model): Model {
  async function generate(...[request, options]: Parameters<Model["generate"]>): Promise<ModelResponse> {
    const { labels, labelBias: _, ...settings } = request.settings ?? {};
    if (!labels) return model.generate(request, options);
    // Providers take only an object as the whole of an output.
    const outputSchema = {
      type: "object",
      properties: { label: { type: "string", enum: labels } },
      required: ["label"],
      additionalProperties: false,
    };
    const response = await model.generate({ ...request, settings: withRoomForJson(settings), outputSchema }, options);
    const { label } = Object(jsonOf(response.text));
    return typeof label === "string" ? { ...response, text: label } : response;
  }

  const { stream } = model;
  return {
    ...model,
    generate,
    stream:
      stream &&
      async function* (request, options) {
        if (!request.settings?.labels) return yield* stream(request, options);
        const response = await generate(request, options);
        if (response.text) yield { type: "text", text: response.text };
        yield { type: "finish", response };
      },
  };
}

/** A limit that was set for a bare label must not cut off the object around it. */
function withRoomForJson({ stop: _, maxTokens, ...settings }: NonNullable<ModelRequest["settings"]>) {
  return { ...settings, maxTokens: maxTokens && maxTokens + 16 };
}
