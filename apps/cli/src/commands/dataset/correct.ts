import { WhetstoneError } from "@x/core";
import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";

export async function run(name: string, row: number, flags: StoreFlags & { readonly set: string[] }): Promise<Outcome> {
  const cells = flags.set.map((pair) => {
    const at = pair.indexOf("=");
    if (at < 1) throw new WhetstoneError("INVALID_ARGUMENT", `--set takes column=value, not "${pair}".`);
    return [pair.slice(0, at), pair.slice(at + 1)];
  });
  const version = await withWhetstone(flags, ({ datasets }) => datasets.correct(name, row, Object.fromEntries(cells)));
  return { json: { name, version }, text: `Row ${row} has these values in ${name}@${version}.` };
}
