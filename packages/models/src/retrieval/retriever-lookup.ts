import type { Embedder } from "@x/core";
import { type Retriever, type RetrieverLookup, WhetstoneError } from "@x/core";
import type { ModelOptions } from "../options.js";
import { resolveEmbedder } from "../resolve-embedder.js";
import { embeddingRetriever } from "./embedding-retriever.js";
import { lexicalRetriever } from "./lexical-retriever.js";

/** Finds the retrievers that prompts name, and makes each only once. */
export function retrieverLookup(
  options: ModelOptions = {},
  embedderOf = (spec: string) => resolveEmbedder(spec, options),
): RetrieverLookup {
  const known = new Map<string, Promise<Retriever>>();
  return (id) => {
    let retriever = known.get(id);
    if (!retriever) {
      retriever = resolveRetriever(id, embedderOf);
      known.set(id, retriever);
      retriever.catch(() => known.delete(id));
    }
    return retriever;
  };
}

async function resolveRetriever(id: string, embedderOf: (spec: string) => Promise<Embedder>): Promise<Retriever> {
  if (id === "lexical") return lexicalRetriever();
  const prefix = "embedding:";
  if (id.startsWith(prefix)) return embeddingRetriever(await embedderOf(id.slice(prefix.length)));
  throw new WhetstoneError("NOT_FOUND", `There is no retriever ${JSON.stringify(id)}.`, {
    hint: "The valid forms are lexical, embedding:openai:NAME, embedding:local:HUB_NAME_OR_FOLDER.",
  });
}
