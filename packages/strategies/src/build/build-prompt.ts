import { check } from "../check.js";
import { type Assembler, type BuiltPrompt, createAssembler } from "./assemble.js";
import { type BuildOptions, buildOptions } from "./options.js";

/** The messages that ask a model to follow a strategy in one reply. `runStrategy` makes its real calls instead. */
export function buildPrompt(options: BuildOptions): BuiltPrompt {
  check(buildOptions, options);
  const assembler = createAssembler(options);
  return assembler.assemble(oneCallCue(assembler));
}

export function oneCallCue({ strategy, closing }: Assembler): string {
  return strategy.scaffold === undefined ? "" : closing(strategy.scaffold);
}
