import { readFile, stat } from "node:fs/promises";
import { decodeText, limits, messageOf, type Price, WhetstoneError, withoutFence } from "@x/core";

/** US dollars per million tokens, by model id. */
export type PriceTable = Readonly<Record<string, Price>>;

/** Standard rates, checked on 2026-12-25. Models whose rate depends on the prompt's length are left out. */
const listPrices: PriceTable = {
  "openai:gpt-4o": { input: 2.5, output: 10 },
  "openai:gpt-4o-mini": { input: 0.15, output: 0.6 },
  "openai:gpt-4.1": { input: 2, output: 8 },
  "openai:gpt-5-mini": { input: 0.25, output: 2 },
  "openai:gpt-5.2": { input: 1.75, output: 14 },
  "anthropic:claude-sonnet-5-5": { input: 2, output: 10 },
  "anthropic:claude-opus-5": { input: 5, output: 25 },
  "anthropic:claude-opus-5-5": { input: 4, output: 20 },
};

/** The vendor's price on its own server. Names match exactly, as a dated snapshot may cost more than its alias. */
export function listPrice(spec: string): Price | undefined {
  return listPrices[spec];
}

const hint = 'Write it like {"openai:NAME": {"input": 0.15, "output": 0.6}}, in US dollars per million tokens.';

/** Reads a JSON file of prices by model id. */
export async function readPrices(file: string): Promise<PriceTable> {
  function refuse(problem: string, field?: string): never {
    throw new WhetstoneError("INVALID_DATA", problem, { place: { file, field }, hint });
  }
  const text = withoutFence(decodeText(await readBytes(file), file));
  let table: unknown;
  try {
    table = JSON.parse(text);
  } catch (error) {
    refuse(`The price table is not JSON: ${messageOf(error).replace(/\s+/g, " ")}.`);
  }
  if (typeof table !== "object" || table === null || Array.isArray(table)) refuse("The price table is not an object.");
  const prices = Object.entries(table).map(([id, price]) => {
    if (!id.includes(":")) refuse("A model's id starts with its kind and a colon.", id);
    const rate = (side: keyof Price): number =>
      Number.isFinite(price?.[side]) && price[side] >= 0
        ? price[side]
        : refuse("A price must be a number, 0 or more.", `${id}.${side}`);
    return [id, { input: rate("input"), output: rate("output") }] as const;
  });
  return Object.fromEntries(prices);
}

async function readBytes(file: string): Promise<Uint8Array> {
  const place = { file };
  try {
    if ((await stat(file)).size <= limits.promptFileBytes) return await readFile(file);
  } catch (cause) {
    throw new WhetstoneError("FILE_UNREADABLE", `The price table cannot be read: ${messageOf(cause)}.`, {
      place,
      cause,
    });
  }
  const problem = `The price table is larger than ${limits.promptFileBytes / 2 ** 20} MiB.`;
  throw new WhetstoneError("LIMIT_EXCEEDED", problem, { place });
}
