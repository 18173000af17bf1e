import { type FeedbackType, WhetstoneError } from "@x/core";
import type { FeedbackInput } from "@x/feedback";
import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { parseVariable } from "../render.js";
import { typeOf } from "./filter.js";

type Flags = StoreFlags & FeedbackInput & { execution?: string; var?: string[] };

export async function run(prompt: string | undefined, flags: Flags): Promise<Outcome> {
  const { execution, id, severity, score, output, correction, comment, user } = flags;
  const target = prompt === undefined ? execution : execution === undefined ? { prompt } : undefined;
  if (target === undefined) {
    throw new WhetstoneError("INVALID_ARGUMENT", "Give either a prompt or --execution, to say what it is about.");
  }
  const input = flags.var && Object.fromEntries(flags.var.map(parseVariable));
  const type = typeOf(flags) as FeedbackType;
  const given = { id, type, severity, score, input, output, correction, comment, user };
  const record = await withWhetstone(flags, async (whetstone, status) => {
    const record = await whetstone.feedback(target, given);
    if (execution !== undefined && !(await whetstone.records.find([record.id]))[0]?.execution) {
      status.warn(`No execution "${execution}" is stored. The feedback counts for its version once it is.`);
    }
    return record;
  });
  return { json: record, text: `Recorded ${record.type} as ${record.id}.` };
}
