import { type ModelResponse, messageOf, untilAborted, WhetstoneError } from "@x/core";
import { type Runner, stepLimitError, type ToolRunner, usualSteps } from "@x/runner";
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
    maxSteps: usualSteps,
    async run({ name, arguments: input }) {
      const call = async () => JSON.parse(JSON.stringify((await tools[name]?.(input as never, { signal })) ?? null));
      const outcome = await untilAborted(call(), signal).then(
        (result) => ({ result }),
        (error) => ({ error: messageOf(error) }),
      );
      signal?.throwIfAborted();
      // An error may quote a remote reply as well as a result may.
      const before = draft.flags.length;
      const screened = (value: unknown) => screen(value, `tools.${name}`, screening, draft.flags, { isChunk: true });
      const told =
        "error" in outcome ? { error: String(screened(outcome.error)) } : { result: screened(outcome.result) };
      const flag = draft.flags[before];
      return flag && screening.input === "block" ? { error: blocked(flag).problem } : told;
    },
  };
}

/** With the caller's functions, calls that are left over mean that the steps ran out. */
export function requireAnswer<Reply extends Pick<ModelResponse, "toolCalls">>(reply: Reply): Reply {
  if (!reply.toolCalls?.length) return reply;
  throw stepLimitError(usualSteps);
}
