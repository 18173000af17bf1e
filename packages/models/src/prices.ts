import { readFile, stat } from "node:fs/promises";
import { limits, messageOf, type Price, WhetstoneError } from "@x/core";
import { decodeText, withoutFence } from "@x/formats";

/** US dollars per million tokens, by model id. */
export type PriceTable = Readonly<Record<string, Price>>;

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

  function checkRates(given: Record<string, unknown> | null, field: string, needed: readonly string[]) {
    const optional = ["cacheRead", "cacheWrite"].filter((name) => given?.[name] !== undefined);
    for (const name of [...needed, ...optional]) {
      const value = given?.[name];
      if (!Number.isFinite(value) || Number(value) < 0) refuse("It must be a number, 0 or more.", `${field}.${name}`);
    }
  }
  for (const [id, price] of Object.entries(table)) {
    if (!id.includes(":")) refuse("A model's id starts with its kind and a colon.", id);
    checkRates(price, id, ["input", "output"]);
    const { tiers = [] } = price;
    if (!Array.isArray(tiers)) refuse("The tiers must be a list.", `${id}.tiers`);
    for (const [at, tier] of tiers.entries()) checkRates(tier, `${id}.tiers.${at}`, ["above", "input", "output"]);
  }
  return table as PriceTable;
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
