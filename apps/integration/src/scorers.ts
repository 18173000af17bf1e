import { type Scorer, scorerNamed } from "@x/evaluator";
import type { Context } from "./context.js";

/** The scorer that `--scorer` means. */
export async function resolveScorer(_context: Context, spec: string | Scorer): Promise<Scorer> {
  return typeof spec === "string" ? scorerNamed(spec) : spec;
}
