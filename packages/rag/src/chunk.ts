import { limits, WhetstoneError } from "@x/core";

export interface Chunk {
  readonly text: string;
  /** The document that the text is from. Shown in its marker; overlapping chunks of one source are joined. */
  readonly source?: string | number;
  /** Stands in for `source` where that is absent. */
  readonly id?: string | number;
  /** Higher is better. */
  readonly score?: number;
  readonly embedding?: ArrayLike<number>;
}

interface LangChainDocument {
  readonly pageContent: string;
}

interface LlamaIndexNode {
  readonly id_: string;
}

export type ChunkInput =
  | string
  | Chunk
  | LangChainDocument
  | readonly [LangChainDocument, number]
  | LlamaIndexNode
  | { readonly node: LlamaIndexNode; readonly score?: number };

export interface Candidate {
  /** Its place among the chunks given. */
  readonly index: number;
  readonly text: string;
  readonly id?: string;
  readonly score?: number;
  readonly embedding?: ArrayLike<number>;
}

export function readChunks(chunks: readonly ChunkInput[]): Candidate[] {
  if (!Array.isArray(chunks)) {
    throw new WhetstoneError("INVALID_ARGUMENT", "The option chunks must be a list.", {
      hint: "Await the retriever's result if it is a promise.",
    });
  }
  if (chunks.length > limits.retrievedChunks) throw tooMuch(`${limits.retrievedChunks} chunks`);
  const candidates = Array.from(chunks, readChunk);
  const length = candidates.reduce((sum, { text, id = "" }) => sum + text.length + id.length, 0);
  if (length > limits.retrievedLength) throw tooMuch(`${limits.retrievedLength} characters of chunks`);
  return candidates;
}

function readChunk(input: unknown, index: number): Candidate {
  if (typeof input === "string") return { index, text: input };
  // The number in LangChain's pair is a distance in some stores and a similarity in others, so it is not a score.
  const outer = fieldsOf(Array.isArray(input) ? input[0] : input);
  const chunk = outer.node ? fieldsOf(outer.node) : outer;
  const text = chunk.pageContent ?? chunk.text;
  if (typeof text !== "string") {
    throw badChunk(
      index,
      "text",
      "This chunk has no text.",
      "Give a string, { text }, or a LangChain or LlamaIndex document.",
    );
  }
  const score = outer.score ?? undefined;
  if (score !== undefined && !Number.isFinite(score))
    throw badChunk(index, "score", "A score must be a finite number.");

  const metadata = fieldsOf(chunk.metadata);
  const parent = fieldsOf(fieldsOf(chunk.relationships).SOURCE);
  const own = chunk.source ?? "";
  if (!isName(own)) throw badChunk(index, "source", "A source must be a string or a number.");
  const names = [own, metadata.source, metadata.file_name, metadata.url, parent.nodeId, chunk.id, chunk.id_];
  const id = names.find((name) => isName(name) && name !== "")?.toString();
  return { index, text, id, score: score as number | undefined, embedding: chunk.embedding as Candidate["embedding"] };
}

const isName = (value: unknown) => ["string", "number", "bigint"].includes(typeof value);
const fieldsOf = (value: unknown) => (typeof value === "object" && value ? value : {}) as Record<string, unknown>;

export function badChunk(index: number, field: string, problem: string, hint?: string): WhetstoneError {
  return new WhetstoneError("INVALID_DATA", problem, { place: { field: `chunks[${index}].${field}` }, hint });
}

function tooMuch(limit: string): WhetstoneError {
  return new WhetstoneError("LIMIT_EXCEEDED", `More than ${limit} were given.`, { hint: "Retrieve fewer." });
}
