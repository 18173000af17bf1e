import { type Model, type ModelRequest, type ModelResponse, WhetstoneError } from "@x/core";
import { nameOf } from "../name-of.js";
import { resolveTokenizer } from "../resolve-tokenizer.js";

/** Gives the error for a response whose server read only part of the request. */
export type DroppedText = (request: ModelRequest, response: ModelResponse) => Promise<WhetstoneError | undefined>;

const smallestContext = 2048;
/** How far from its context size a server's count stops, for the tokens that it keeps or adds itself. */
const slack = 8;
/** A count that is no power of two is taken for a context size once prompts of this many lengths have had it. */
const lengthsOnPlateau = 3;
/** Tokenizing an unbroken run takes the square of its length, so text is counted in pieces of this many characters. */
const pieceLength = 2000;

/**
 * Watches the input tokens that one model reports. A server that drops text reports its context size, or somewhat less
 * where it drops whole messages, and never more. That alone may be chance, so the request must also be clearly longer
 * than that size: a false alarm would blame a good prompt.
 */
export function watchForDroppedText(model: Pick<Model, "id" | "endpoint">): DroppedText {
  /** The largest count so far, and the lengths of the first few prompts that had it. */
  let top = { count: 0, lengths: new Set<number>() };
  /** The size at which the server was seen to drop text. */
  let knownSize: number | undefined;

  return async ({ messages }, { usage }) => {
    const count = usage?.inputTokens ?? 0;
    if (count < 0.75 * smallestContext) return undefined;
    const text = messages.map(({ content }) => content).join("\n");
    if (count > top.count) top = { count, lengths: new Set() };
    if (count === top.count && top.lengths.size < lengthsOnPlateau) top.lengths.add(text.length);

    const powerOfTwo = 2 ** Math.ceil(Math.log2(Math.max(count - slack, smallestContext)));
    const size = top.lengths.size === lengthsOnPlateau && top.count < powerOfTwo - slack ? top.count : powerOfTwo;
    const isAtSize = count >= size - slack;
    const mayLackMessages = messages.length > 2 && count >= 0.75 * size;
    if (top.count > size + slack || !(isAtSize || mayLackMessages)) return undefined;

    // Some servers leave out of their count what they read from their cache.
    const read = size + (usage?.cacheReadTokens ?? 0);
    const isKnown = knownSize === size;
    const isDropping =
      (isAtSize && isKnown) ||
      fewestTokens(text) > 1.05 * read ||
      ((isAtSize || isKnown) &&
        !isRoughCount(text, count, count === size ? 0.005 : 0.05) &&
        (await hasClearlyMoreTokens(text, read)));
    if (!isDropping) return undefined;
    knownSize = size;
    const problem = `${nameOf(model)} read only ${count} tokens of a longer prompt: it drops the text that does not fit its context of ${size}.`;
    return new WhetstoneError("MODEL_FAILED", problem, {
      promptFailure: "too-long",
      hint: "Raise the server's context size (Ollama's OLLAMA_CONTEXT_LENGTH or num_ctx, llama.cpp's --ctx-size), or shorten the prompt.",
    });
  };
}

const wordsIn = (text: string) => text.match(/\S+/g) ?? [];

/** Simple servers count words, or a token for every four characters. Real tokenizers give more than the lesser. */
const roughCounts = (text: string) => [wordsIn(text).length, text.length / 4];
const fewestTokens = (text: string) => Math.min(...roughCounts(wordsIn(text).join(" ")));
const isRoughCount = (text: string, count: number, tolerance: number) =>
  roughCounts(text).some((rough) => Math.abs(rough - count) < tolerance * count);

async function hasClearlyMoreTokens(whole: string, than: number): Promise<boolean> {
  const { count } = await resolveTokenizer("o200k_base");
  const text = wordsIn(whole).join(" ");
  // Tokenizers agree closely on English, but one that was made for another language needs far fewer tokens for it.
  const enough = than * (Buffer.byteLength(text) < 1.01 * text.length ? 1.1 : 1.6);
  let tokens = 0;
  for (let at = 0; at < text.length && tokens <= enough; at += pieceLength) {
    tokens += count(text.slice(at, at + pieceLength));
  }
  return tokens > enough;
}

/** Fails the calls of which the server read only a part. A stream has been shown by then, and is left alone. */
export function withWholeText(model: Model): Model {
  const droppedText = watchForDroppedText(model);
  return {
    ...model,
    async generate(request, options) {
      const response = await model.generate(request, options);
      const dropped = await droppedText(request, response);
      if (dropped) throw dropped;
      return response;
    },
  };
}
