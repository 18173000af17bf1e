export type { Tokenizer } from "@x/core";
