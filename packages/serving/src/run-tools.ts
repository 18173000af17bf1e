import { messageOf, WhetstoneError } from "@x/core";
import type { Runner, ToolRunner } from "@x/runner";
import type { ServingConfig } from "./config.js";
import type { Draft } from "./draft.js";
import { blocked, screen } from "./screen.js";
import type { ExecuteOptions } from "./types.js";

interface Call {
  readonly given: Pick<ExecuteOptions, "tools" | "signal">;
  readonly runner: Runner;
  readonly draft: Draft;
  readonly screening: ServingConfig["screening"];
}

/** As in an evaluation. The strategy `react` has its own `steps`. */
const maxSteps = 5;

/** Runs the caller's functions, and screens what they return as it does chunks. */
export function toolsOf({ given: { tools, signal }, runner, draft, screening }: Call): ToolRunner | undefined {
  if (!tools) return undefined;
  const missing = runner.prompt.tools?.find(
    ({ name }) => !Object.hasOwn(tools, name) || typeof tools[name] !== "function",
  );
  if (missing) {
    throw new WhetstoneError("INVALID_ARGUMENT", `There is no function for the tool "${missing.name}".`, {
      place: { field: "tools" },
    });
  }
  return {
    maxSteps,
    async run({ name, arguments: input }) {
      try {
        const before = draft.flags.length;
        const returned = JSON.parse(JSON.stringify((await tools[name]?.(input as never, { signal })) ?? null));
        const result = screen(returned, `tools.${name}`, screening, draft.flags, { isChunk: true });
        const flag = draft.flags[before];
        return flag && screening.input === "block" ? { error: blocked(flag).problem } : { result };
      } catch (error) {
        signal?.throwIfAborted();
        return { error: messageOf(error) };
      }
    },
  };
}
