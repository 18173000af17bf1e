import type { ModelRequest } from "@x/core";
import type { Decoder } from "./decoder.js";

export interface Engine {
  readonly id: string;
  readonly contextLength: number;
  /** The characters in the vocabulary's longest token. */
  readonly longestToken: number;
  readonly endTokens: ReadonlySet<number>;
  /** The one of them with which the model ends a turn. */
  readonly endToken: number;
  readonly decoder: Decoder;
  encode(request: ModelRequest): number[];
  encodeText(text: string): number[];
  decode(tokens: readonly number[]): string;
}
