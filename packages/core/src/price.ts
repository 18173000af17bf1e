/** US dollars per million tokens. */
interface Rates {
  readonly input: number;
  /** Reasoning is output too. */
  readonly output: number;
  /** For input that the provider read from its cache. Default `input`. */
  readonly cacheRead?: number;
  /** For input that the provider wrote to its cache. Default `input`. */
  readonly cacheWrite?: number;
}

/** US dollars per million tokens. */
export interface Price extends Rates {
  /** Other rates for the whole of a call that has more than `above` input tokens. The highest tier reached counts. */
  readonly tiers?: readonly (Rates & { readonly above: number })[];
}

/** What `usage` costs in US dollars. */
export function costOf(usage: Usage, price: Price): number {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage;
  const { input, output, cacheRead = input, cacheWrite = input } = ratesUpTo(inputTokens, price).at(-1) ?? price;
  const plainTokens = Math.max(0, inputTokens - cacheReadTokens - cacheWriteTokens);
  const forInput = plainTokens * input + cacheReadTokens * cacheRead + cacheWriteTokens * cacheWrite;
  return (forInput + outputTokens * output) / 1e6;
}

/** The most that a call of up to this many tokens can cost, whatever the provider's cache does. */
export function mostCostOf({ inputTokens, outputTokens }: Usage, price: Price): number {
  const costs = ratesUpTo(inputTokens, price).map(
    ({ input, output, cacheRead = 0, cacheWrite = 0 }) =>
      inputTokens * Math.max(input, cacheRead, cacheWrite) + outputTokens * output,
  );
  return Math.max(...costs) / 1e6;
}

/** The base rates, then each tier that an input of this length reaches. */
function ratesUpTo(inputTokens: number, price: Price): Rates[] {
  const reached = price.tiers?.filter(({ above }) => inputTokens > above) ?? [];
  return [price, ...reached.sort((a, b) => a.above - b.above)];
}

export interface Usage {
  /** All of the input, whether or not the provider had it in its cache. */
  readonly inputTokens: number;
  /** All of the output, reasoning included. */
  readonly outputTokens: number;
  /** Of `inputTokens`, those that the provider read from its cache, and those that it wrote there. */
  readonly cacheReadTokens?: number;
  readonly cacheWriteTokens?: number;
  /** Of `outputTokens`, those spent on reasoning. */
  readonly reasoningTokens?: number;
}
