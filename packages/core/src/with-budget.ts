import type { Budget, Spend } from "./budget.js";
import { WhetstoneError } from "./error.js";
import type { Model, ModelRequest, ModelResponse, Usage } from "./ports/model.js";
import { costOf, mostCostOf } from "./price.js";

/** An answer of unbounded length cannot be reserved for, so a budget of tokens or money caps it at this. */
const defaultMaxTokens = 1024;

/** Makes every call of `model` draw on `budget`. A call that fails still counts as a call. */
export function withBudget(model: Model, budget: Budget): Model {
  const { id, endpoint, price, concurrency } = model;
  const { tokens, cost } = budget.remaining;
  if (cost !== Infinity && !price) {
    throw new WhetstoneError("INVALID_ARGUMENT", `The price of ${id} is unknown, so a budget of money cannot hold.`, {
      hint: "Add the model to your price table, or set a budget of calls or tokens.",
    });
  }
  const metered = tokens !== Infinity || cost !== Infinity;
  const spendOf = (usage: Usage, dollars = costOf): Spend => ({
    calls: 1,
    tokens: usage.inputTokens + usage.outputTokens,
    cost: price ? dollars(usage, price) : 0,
  });

  function open(asked: ModelRequest) {
    const maxTokens = asked.settings?.maxTokens ?? defaultMaxTokens;
    const request = metered ? { ...asked, settings: { ...asked.settings, maxTokens } } : asked;
    const estimate = metered
      ? spendOf({ inputTokens: mostInputTokens(request), outputTokens: maxTokens }, mostCostOf)
      : { calls: 1 };
    const settle = budget.reserve(estimate);
    const close = (response?: ModelResponse) => {
      if (!response) settle({ calls: 1 });
      else settle(response.usage ? spendOf(response.usage) : estimate);
    };
    return { request, close };
  }

  const stream = model.stream?.bind(model);
  return {
    id,
    endpoint,
    price,
    concurrency,
    load: model.load?.bind(model),
    async generate(asked, options) {
      const { request, close } = open(asked);
      let response: ModelResponse | undefined;
      try {
        response = await model.generate(request, options);
        return response;
      } finally {
        close(response);
      }
    },
    stream:
      stream &&
      async function* (asked, options) {
        const { request, close } = open(asked);
        let response: ModelResponse | undefined;
        try {
          for await (const part of stream(request, options)) {
            response = part.type === "finish" ? part.response : { text: part.text };
            yield part;
          }
        } finally {
          close(response);
        }
      },
  };
}

/** No tokenizer makes more than one token of a byte. The JSON around the text and the margin cover the chat template. */
function mostInputTokens({ messages, tools, outputSchema }: ModelRequest): number {
  return new TextEncoder().encode(JSON.stringify([messages, tools, outputSchema])).length + (tools ? 600 : 40);
}
