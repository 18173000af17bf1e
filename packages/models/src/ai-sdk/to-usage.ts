import type { LanguageModelV2Usage, LanguageModelV3Usage, SharedV3ProviderMetadata } from "@ai-sdk/provider";
import type { Usage } from "@x/core";

export type SdkUsage = LanguageModelV2Usage | LanguageModelV3Usage;

/** The tokens that a call is charged for, or undefined where the model does not count them. */
export function toUsage(usage?: SdkUsage, metadata?: SharedV3ProviderMetadata): Usage | undefined {
  if (!usage) return undefined;
  const { input, output, read, written, reasoning, total } = countsIn(usage, metadata);
  if (!isCount(input) || !isCount(output)) return undefined;
  // Gemini and Grok count their thinking in the total alone.
  const unlisted = isCount(total) ? Math.max(0, total - input - output) : 0;
  const reasoningTokens = reasoning || unlisted;
  return {
    inputTokens: input,
    outputTokens: output + unlisted,
    ...(isCount(read) && read > 0 && { cacheReadTokens: read }),
    ...(isCount(written) && written > 0 && { cacheWriteTokens: written }),
    ...(reasoningTokens > 0 && { reasoningTokens }),
  };
}

const isCount = (value: unknown): value is number => Number.isFinite(value);

function countsIn(usage: SdkUsage, metadata?: SharedV3ProviderMetadata) {
  if (typeof usage.inputTokens === "object") {
    const { inputTokens: input, outputTokens: output, raw } = usage as LanguageModelV3Usage;
    const written: unknown = input?.cacheWrite ?? Object(raw?.prompt_tokens_details).cache_write_tokens;
    const counts = { input: input?.total, output: output?.total, reasoning: output?.reasoning };
    return { ...counts, read: input?.cacheRead, written, total: raw?.total_tokens };
  }
  const { inputTokens, outputTokens, totalTokens, reasoningTokens, cachedInputTokens } = usage as LanguageModelV2Usage;
  const written = Number(metadata?.anthropic?.cacheCreationInputTokens ?? 0);
  // In version 2, Anthropic's provider leaves the cached tokens out of the input.
  const input = metadata?.anthropic ? (inputTokens ?? Number.NaN) + (cachedInputTokens ?? 0) + written : inputTokens;
  return {
    input,
    output: outputTokens,
    reasoning: reasoningTokens,
    read: cachedInputTokens,
    written,
    total: totalTokens,
  };
}
