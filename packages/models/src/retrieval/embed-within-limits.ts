import { mapConcurrent } from "@x/core";

/** OpenAI takes 300,000 tokens in a request, and no tokenizer makes more than one token of a byte. */
const mostBytes = 300_000;
/** A server that refuses a text this short has some other reason. */
const shortestCut = 100;
const keptByCut = 0.75;

const aboutSize =
  /too (long|large|big|many)|at most|max(imum)?[ _](\d+ )?(context|input|tokens|batch|allowed|of)|(less|fewer|larger) than|exceed.{0,40}(token|length|size)|(token|length|size).{0,40}exceed/i;

/** Whether an AI SDK error says that the request, or a text in it, was too large. llama.cpp says so with a 500. */
export function isTooLarge(thrown: unknown): boolean {
  const { statusCode, responseBody = "" } = Object(thrown);
  return statusCode === 413 || ([400, 422, 500].includes(statusCode) && aboutSize.test(responseBody));
}

/** Embeds one request's texts, or returns the server's refusal of their size. */
type Send = (texts: readonly string[]) => Promise<Float32Array[] | { readonly tooLarge: Error }>;

/**
 * Embeds any number of texts of any length. Servers word their limits in many ways and count in tokens of their own,
 * so the limits are found by trying: a batch that is too large is halved, and a text that is too large alone is cut.
 */
export function embedWithinLimits(batchSize: number) {
  let mostTexts = batchSize;
  let cuts = 0;

  async function embed(texts: readonly string[], send: Send): Promise<Float32Array[]> {
    if (texts.length > mostTexts) return inHalves(texts, send);
    const reply = await send(texts);
    if (Array.isArray(reply)) return reply;
    if (texts.length > 1) {
      const cutsBefore = cuts;
      const vectors = await inHalves(texts, send);
      // With no text at fault, the batch itself was too large, and later ones would be too.
      if (cuts === cutsBefore) mostTexts = Math.min(mostTexts, Math.ceil(texts.length / 2));
      return vectors;
    }
    // Where one text was cut says little about the next, as some scripts take many times the tokens of others.
    const [text = ""] = texts;
    if (text.length <= shortestCut) throw reply.tooLarge;
    cuts++;
    return embed([startOf(text, Math.min(mostBytes, text.length * keptByCut))], send);
  }

  async function inHalves(texts: readonly string[], send: Send): Promise<Float32Array[]> {
    const half = Math.ceil(texts.length / 2);
    return [...(await embed(texts.slice(0, half), send)), ...(await embed(texts.slice(half), send))];
  }

  return async (texts: readonly string[], atOnce: number, send: Send): Promise<Float32Array[]> =>
    (await mapConcurrent(batchesOf(texts, mostTexts), atOnce, (batch) => embed(batch, send))).flat();
}

function batchesOf(texts: readonly string[], mostTexts: number): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const text of texts) {
    const bytes = Buffer.byteLength(text);
    const last = batches.at(-1);
    if (last && last.length < mostTexts && bytes <= room) {
      last.push(text);
      room -= bytes;
    } else {
      batches.push([text]);
      room = mostBytes - bytes;
    }
  }
  return batches;
}

/** Servers refuse half of a character, which a cut between the two units of an emoji would leave. */
function startOf(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "");
}
