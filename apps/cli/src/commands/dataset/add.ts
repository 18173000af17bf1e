import { counted, WhetstoneError } from "@x/core";
import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";

export interface ColumnFlags extends StoreFlags {
  readonly input?: string[];
  readonly expected?: string;
}

export async function run(
  name: string,
  file: string | undefined,
  flags: ColumnFlags & { readonly feedback?: string; readonly judgments?: string },
): Promise<Outcome> {
  const { feedback, judgments, input: inputs, expected } = flags;
  const recorded = feedback !== undefined ? { feedback } : judgments !== undefined && { judgments };
  const source = file === undefined ? recorded : !recorded && file;
  if (!source) throw new WhetstoneError("INVALID_ARGUMENT", "Give either a file or --feedback or --judgments.");
  return withWhetstone(flags, async ({ datasets }, status) => {
    const result = await datasets.add(name, source, { inputs, expected });
    const { added, known, erased, version, warnings } = result;
    warnings.forEach(status.warn);
    if (erased > 0)
      status.warn(`Left out ${counted(erased, "row")} whose feedback was erased or is not in this store.`);
    const lines = [
      added > 0
        ? `Added ${counted(added, "row")} as ${name}@${version}. Use it with --data dataset:${name}`
        : `Added nothing to ${name}.`,
      known > 0 && `Passed over ${counted(known, "row")} that it has, or had before a correction or a removal.`,
      added > 0 &&
        version === 1 &&
        judgments === undefined &&
        `Its inputs are ${result.inputs.join(", ")}. If one of those holds the answers, delete it and add the rows with --expected.`,
    ];
    return { json: result, text: lines.filter(Boolean).join("\n") };
  });
}
