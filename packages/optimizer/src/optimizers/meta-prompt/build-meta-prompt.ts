import {
  analysisRequest,
  type Findings,
  type MetaPromptStrategy,
  type MetaPromptSwitches,
  requireStrategy,
  rewriteRequest,
} from "./request.js";

interface BuildOptions extends Findings, MetaPromptSwitches {
  /** A kind of rewrite, or an analysis of the failures. Default: `iterative`. */
  readonly ask?: MetaPromptStrategy | "analysis";
}

/** The text that `metaPrompt` would send, for a model that you call yourself. */
export function buildMetaPrompt(options: BuildOptions): string {
  const { ask = "iterative", includeConstraints, includeExamples } = options;
  if (ask === "analysis") return analysisRequest(options, { includeExamples });
  requireStrategy(ask);
  return rewriteRequest(options, ask, { includeConstraints, includeExamples });
}
