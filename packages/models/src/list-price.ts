import type { ModelPrice } from "@pydantic/genai-prices";
import type { Model, Price } from "@x/core";

const hourMs = 3_600_000;

/** Charges that every text call of a model has, and that a `Price` cannot express. */
const otherCharges = ["requests_kcount", "output_reasoning_mtok", "output_citation_mtok"];

/**
 * The published price of a hosted model, from the data inside `@pydantic/genai-prices`; nothing is fetched. The server's
 * address says who charges. Only where a model does not show its address does the provider's name in its id say so.
 */
export async function listPrice({ id, endpoint }: Pick<Model, "id" | "endpoint">): Promise<Price | undefined> {
  // Every known host uses HTTPS, so a server on this machine is spared a megabyte of data.
  if (endpoint !== undefined && !endpoint.startsWith("https://")) return undefined;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const colon = id.indexOf(":");
  // Google's own list of models puts "models/" before each name.
  const name = id.slice(colon + 1).replace(/^models\//, "");
  const host = endpoint ? { providerApiUrl: endpoint } : { providerId: id.slice(0, colon).split(".")[0] };

  // Some hosts charge less at night. A run can outlast the discount, so the day's dearest hour counts.
  const midnight = new Date().setUTCHours(0, 0, 0, 0);
  let dearest: Price | undefined;
  for (let hour = 0; hour < 24; hour++) {
    const found = calcPrice({}, name, { ...host, timestamp: new Date(midnight + hour * hourMs) });
    const price = found && toPrice(found.model_price);
    if (!price) return undefined;
    if (!dearest || price.input + price.output > dearest.input + dearest.output) dearest = price;
  }
  return dearest;
}

function toPrice(listed: ModelPrice): Price | undefined {
  const { input_mtok, output_mtok, cache_read_mtok, cache_write_mtok } = listed;
  // A free model lists no charge at all. One that lists only others is paid by the page or the hour.
  const byOtherUnits = input_mtok === undefined && Object.keys(listed).length > 0;
  if (byOtherUnits || otherCharges.some((charge) => listed[charge])) return undefined;

  function ratesAbove(tokens: number) {
    const rate = (listing: ModelPrice[string] = 0) =>
      typeof listing === "number"
        ? listing
        : (listing.tiers.findLast(({ start }) => start <= tokens)?.price ?? listing.base);
    return {
      input: rate(input_mtok),
      output: rate(output_mtok),
      ...(cache_read_mtok !== undefined && { cacheRead: rate(cache_read_mtok) }),
      ...(cache_write_mtok !== undefined && { cacheWrite: rate(cache_write_mtok) }),
    };
  }
  const starts = [input_mtok, output_mtok, cache_read_mtok, cache_write_mtok].flatMap((listing) =>
    typeof listing === "object" ? listing.tiers.map(({ start }) => start) : [],
  );
  const tiers = [...new Set(starts)].map((above) => ({ above, ...ratesAbove(above) }));
  return { ...ratesAbove(0), ...(tiers.length > 0 && { tiers }) };
}
