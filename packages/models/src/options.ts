import type { LocalOptions } from "./local/options.js";
import type { PriceTable } from "./prices.js";

export type ModelOptions = LocalOptions & {
  /** The server of a hosted model, in place of `OPENAI_BASE_URL` or `ANTHROPIC_BASE_URL`. */
  readonly baseUrl?: string;
  /** In place of `OPENAI_API_KEY` or `ANTHROPIC_API_KEY`. */
  readonly apiKey?: string;
  /** Prices that come before the built-in ones, and hold on any server. */
  readonly prices?: PriceTable;
  /** Where those variables are read. Default `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>>;
};
