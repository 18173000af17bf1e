import type { Budget, Spend } from "./budget.js";
import { hasRoom, nextChance, reserveCall } from "./budget-room.js";
import { isWhetstoneError, WhetstoneError } from "./error.js";
import { failureIn } from "./failure-in.js";
import type { CallOptions, Model, ModelRequest, ModelResponse } from "./ports/model.js";
import type { Usage } from "./price.js";
import { costOf, mostCostOf } from "./price.js";

/**
 * An answer of unbounded length cannot be reserved for, so a budget of tokens or money caps it. The cap starts small,
 * since servers refuse one that is larger than their model allows, and grows for a model that thinks or
 * a reply that is needed whole.
 */
const caps = { first: 1024, factor: 4, last: 65_536 };

/** The reply that a call first reserves for under a budget of tokens or dollars, if its prompt has no `maxTokens`. */
export const reservedReplyTokens = caps.first;

/**
 * Makes every call of `model` draw on `budget`. A call that does not fit waits while others are under way, since they
 * mostly spend less than they reserved. A call that fails counts as a call, unless `isFree` holds for its error.
 */
export function withBudget(model: Model, budget: Budget, isFree?: (error: unknown) => boolean): Model {
  const { id, endpoint, price, concurrency, holdsAnswers } = model;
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
  /** The cap that this model's thinking has needed so far. */
  let usualCap = caps.first;

  /** Reserves for an answer of up to `wanted` tokens, or for as long a one as is left if that is above `least`. */
  async function open(asked: ModelRequest, wanted: number, least: number, given?: CallOptions) {
    const inputTokens = metered ? mostInputTokens(asked) : 0;
    const estimateFor = (outputTokens: number) =>
      metered ? spendOf({ inputTokens, outputTokens }, mostCostOf) : { calls: 1, tokens: 0, cost: 0 };
    for (;;) {
      const chance = nextChance(budget, estimateFor(wanted), given);
      if (!chance) break;
      await chance;
    }
    const fits = (outputTokens: number) => hasRoom(budget, estimateFor(outputTokens));
    const maxTokens = fits(wanted) ? wanted : largest(fits, Math.min(least, wanted), wanted);
    const estimate = estimateFor(maxTokens);
    const { options, settle } = reserveCall(budget, estimate, given);
    return {
      request: metered ? { ...asked, settings: { ...asked.settings, maxTokens } } : asked,
      options,
      maxTokens,
      close(response?: ModelResponse, error?: unknown) {
        if (response) settle(response.usage ? spendOf(response.usage) : estimate);
        else settle(isFree?.(error) ? {} : { calls: 1 });
      },
    };
  }

  async function generate(asked: ModelRequest, given?: CallOptions): Promise<ModelResponse> {
    const ownCap = asked.settings?.maxTokens;
    let tooFew = 0;
    for (;;) {
      const wanted = ownCap ?? Math.max(usualCap, tooFew * caps.factor);
      const { request, options, maxTokens, close } = await open(asked, wanted, Math.max(caps.first, tooFew + 1), given);
      let response: ModelResponse;
      try {
        response = await model.generate(request, options);
      } catch (error) {
        close(undefined, error);
        throw tooFew > 0 && isWhetstoneError(error) && error.promptFailure ? noRoom(id, tooFew, error.problem) : error;
      }
      close(response);
      // A reply that stopped well short of the cap met a limit of the server's.
      const metCap = response.finishReason === "length" && (response.usage?.outputTokens ?? Infinity) > 0.9 * maxTokens;
      if (metered && metCap && maxTokens < wanted) {
        const problem = `The budget had room for a reply of only ${maxTokens} tokens, which was too few.`;
        throw new WhetstoneError("BUDGET_EXHAUSTED", problem);
      }
      if (!metered || ownCap !== undefined) return response;
      const thinks = failureIn(response) || response.reasoning || response.usage?.reasoningTokens;
      if (!metCap || !(thinks || asked.wholeReply)) {
        usualCap = Math.max(usualCap, wanted);
        return response;
      }
      if (wanted >= caps.last) throw noRoom(id, wanted);
      tooFew = wanted;
    }
  }

  const stream = model.stream?.bind(model);
  return {
    id,
    endpoint,
    price,
    concurrency,
    holdsAnswers,
    load: model.load?.bind(model),
    generate,
    stream:
      stream &&
      async function* (asked, given) {
        const { request, options, close } = await open(asked, asked.settings?.maxTokens ?? usualCap, caps.first, given);
        let response: ModelResponse | undefined;
        try {
          for await (const part of stream(request, options)) {
            response = part.type === "finish" ? part.response : { text: part.text };
            yield part;
          }
        } catch (error) {
          close(response, error);
          throw error;
        } finally {
          close(response);
        }
      },
  };
}

/** The largest whole number from `low` to `high` that `fits`, or else `low`. */
function largest(fits: (count: number) => boolean, low: number, high: number): number {
  if (low >= high) return low;
  const middle = Math.ceil((low + high) / 2);
  return fits(middle) ? largest(fits, middle, high) : largest(fits, low, middle - 1);
}

/** It names no `promptFailure`, since the cap was the budget's and not the prompt's. */
function noRoom(id: string, tokens: number, refusal?: string): WhetstoneError {
  const problem = `${id} had not finished after ${tokens} tokens, which was the budget's cap on one reply.`;
  return new WhetstoneError("MODEL_FAILED", refusal ? `${problem} With a larger cap: ${refusal}` : problem, {
    hint: 'Set the prompt\'s "maxTokens", or use a budget of calls.',
  });
}

/** No tokenizer makes more than one token of a byte. The JSON around the text and the margin cover the chat template. */
function mostInputTokens({ messages, tools, outputSchema }: ModelRequest): number {
  return new TextEncoder().encode(JSON.stringify([messages, tools, outputSchema])).length + (tools ? 600 : 40);
}
