import { costOf, type Model, type ModelResponse } from "@x/core";

/** Adds to each response how long it took and, where price and usage are known, what it cost. */
export function withMeasures(model: Model): Model {
  const { id, endpoint, price, holdsAnswers } = model;
  const measured = (response: ModelResponse, start: number): ModelResponse => ({
    ...response,
    ...(price && response.usage && { cost: costOf(response.usage, price) }),
    latencyMs: Math.round(performance.now() - start),
  });
  // Members are taken one by one: this is the innermost wrapper, and the model may be an instance of a class.
  const stream = model.stream?.bind(model);
  return {
    id,
    endpoint,
    holdsAnswers,
    price,
    async generate(request, options) {
      const start = performance.now();
      return measured(await model.generate(request, options), start);
    },
    stream:
      stream &&
      async function* (request, options) {
        const start = performance.now();
        for await (const part of stream(request, options)) {
          yield part.type === "finish" ? { ...part, response: measured(part.response, start) } : part;
        }
      },
  };
}
