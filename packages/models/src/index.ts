export type { AiSdkModel } from "./ai-sdk/types.js";
export {
  type CallSettings,
  type CatalogOptions,
  createModelCatalog,
  type ModelCatalog,
  type ModelSource,
} from "./catalog.js";
export { localEmbedder } from "./local/local-embedder.js";
export { localModel } from "./local/local-model.js";
export type { LocalOptions } from "./local/options.js";
export { manageModel } from "./manage/manage-model.js";
export type { PaceNotice } from "./manage/paced-call.js";
export { memoryCache } from "./manage/with-cache.js";
export type { ModelOptions } from "./options.js";
export { type PriceTable, readPrices } from "./prices.js";
export { resolveEmbedder } from "./resolve-embedder.js";
export { defaultModel, resolveModel } from "./resolve-model.js";
export { resolveTokenizer } from "./resolve-tokenizer.js";
export { embeddingRetriever } from "./retrieval/embedding-retriever.js";
export { lexicalRetriever } from "./retrieval/lexical-retriever.js";
export { manageEmbedder } from "./retrieval/manage-embedder.js";
export { retrieverLookup } from "./retrieval/retriever-lookup.js";
