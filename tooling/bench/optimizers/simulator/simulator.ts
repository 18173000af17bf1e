import { type Embedder, hashOf, type Model, seededRandom } from "@x/core";
import { answer } from "./answer.js";
import { requestReader } from "./read-request.js";
import { reflect } from "./reflect.js";
import { replyFormat } from "./reply-format.js";
import { rulesOf, type World } from "./worlds.js";

/** A simulated model whose accuracy rises with the hidden rules that a prompt states. Four characters are a token. */
export function simulatedModel(world: World, seed: number): Model {
  const read = requestReader(world);
  const rules = rulesOf(world);
  return {
    id: `simulated:${world.name}`,
    async generate({ messages, sample = 0 }) {
      const reading = read(messages);
      const format = replyFormat(messages);
      const text = format.wrap(
        reading.asked && !format.forInstruction
          ? answer(world, rules, reading, reading.asked)
          : reflect(world, rules, reading, seededRandom(hashOf([seed, sample, messages]))),
      );
      const characters = messages.reduce((sum, { content }) => sum + content.length, 0);
      return { text, usage: { inputTokens: Math.ceil(characters / 4), outputTokens: Math.ceil(text.length / 4) } };
    },
  };
}

const dimensions = 256;

/** A simulated embedder: a bag of words, so that a near row often shares the topic and sometimes only the phrasing. */
export function simulatedEmbedder(): Embedder {
  const places = new Map<string, number>();
  const placeOf = (word: string) => {
    const place = places.get(word) ?? Math.floor(seededRandom(word)() * dimensions);
    places.set(word, place);
    return place;
  };
  const vectorOf = (text: string) => {
    const vector = new Float32Array(dimensions);
    const used = new Set(
      text
        .toLowerCase()
        .match(/[a-z]{4,}/g)
        ?.map(placeOf),
    );
    for (const place of used) vector[place] = 1 / Math.sqrt(used.size);
    return vector;
  };
  return { id: "simulated:words", embed: async (texts) => texts.map(vectorOf) };
}
