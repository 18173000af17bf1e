import type { ReasoningEffort } from "@x/core";
import type { LocalOptions } from "./local/options.js";
import type { PriceTable } from "./prices.js";

export type ModelOptions = LocalOptions & {
  /** The server of a hosted model, in place of `OPENAI_BASE_URL` or `ANTHROPIC_BASE_URL`. */
  readonly baseUrl?: string;
  /** In place of `OPENAI_API_KEY` or `ANTHROPIC_API_KEY`. */
  readonly apiKey?: string;
  /** For the requests that set none themselves. */
  readonly reasoningEffort?: ReasoningEffort;
  /** Sent with every request, in place of any others of their names. They may hold credentials. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Further fields for the body of every request. A prompt's own `extraBody` is merged over them. */
  readonly extraBody?: Readonly<Record<string, unknown>>;
  /** Prices that come before the built-in ones, and hold on any server. */
  readonly prices?: PriceTable;
  /** Where those variables, and those of a proxy, are read. Default `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>>;
};
