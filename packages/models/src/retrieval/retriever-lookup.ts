import { type Retriever, type RetrieverLookup, WhetstoneError } from "@x/core";
import type { ModelOptions } from "../options.js";
import { resolveEmbedder } from "../resolve-embedder.js";
import { embeddingRetriever } from "./embedding-retriever.js";
import { lexicalRetriever } from "./lexical-retriever.js";

/** Finds the retrievers that prompts name, and makes each only once. */
export function retrieverLookup(options: ModelOptions = {}): RetrieverLookup {
  const known = new Map<string, Promise<Retriever>>();
  return (id) => {
    let retriever = known.get(id);
    if (!retriever) {
      retriever = resolveRetriever(id, options);
      known.set(id, retriever);
      retriever.catch(() => known.delete(id));
    }
    return retriever;
  };
}

async function resolveRetriever(id: string, options: ModelOptions): Promise<Retriever> {
  if (id === "lexical") return lexicalRetriever();
  const prefix = "embedding:";
  if (id.startsWith(prefix)) return embeddingRetriever(await resolveEmbedder(id.slice(prefix.length), options));
  throw new WhetstoneError("NOT_FOUND", `There is no retriever ${JSON.stringify(id)}.`, {
    hint: "The valid forms are lexical, embedding:openai:NAME, embedding:local:HUB_NAME_OR_FOLDER.",
  });
}
