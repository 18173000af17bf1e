import { embeddingRetriever } from "@x/models";
import type { Found, Job } from "./method.js";

/** Answers with no language model: as the nearest known row does, or by a regression where the answers are labels. */
export async function runPlain(job: Job, way: "nearest" | "regression"): Promise<Found> {
  const known = [...job.train, ...job.validation];
  const [texts, answers] = [known.map(({ message }) => message), known.map(({ label }) => label)];
  const retriever = embeddingRetriever(job.models().embedder);
  const nearest = await retriever.index(texts);
  const classify = way === "regression" && job.kind === "labels" && (await retriever.classifier?.(texts, answers));
  async function reply(message: string): Promise<string | undefined> {
    if (!classify) return answers[(await nearest(message, 1))[0] ?? 0];
    return [...(await classify(message))].sort((a, b) => b[1] - a[1])[0]?.[0];
  }
  return {
    instruction: job.instruction,
    examples: 0,
    answer: async (messages) => ({
      replies: await Promise.all(messages.map(async (message) => (await reply(message)) ?? "")),
      unparsed: 0,
    }),
  };
}
