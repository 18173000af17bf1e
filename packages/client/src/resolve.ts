import { definePrompt, getsCandidate, isWhetstoneError, WhetstoneError } from "@x/core";
import type { Cache } from "./cache.js";
import type { Send } from "./http.js";
import type { Records } from "./records.js";
import { renderRequest, variantOf } from "./render.js";
import type { Settings } from "./settings.js";
import { checkKey, servedPath } from "./target.js";
import type { Resolved, ResolveOptions } from "./types.js";

interface Parts {
  readonly send: Send;
  readonly cache: Cache;
  readonly records: Records;
  readonly settings: Settings;
}

export async function resolve(parts: Parts, name: string, options: ResolveOptions): Promise<Resolved> {
  const { user, model, trusted } = options;
  checkKey(user, "user");
  checkKey(model, "model");
  const { prompt: base, ...chosen } = await choose(parts, name, options);
  const resolved = { ...chosen, user, isFallback: chosen.version === undefined, prompt: variantOf(base, model) };
  return {
    ...resolved,
    async render(variables = {}, call = {}) {
      try {
        return await renderRequest(parts.send, { ...resolved, model, trusted }, variables, call);
      } catch (error) {
        // A rollout has to learn of a candidate that cannot be rendered.
        if (!isWhetstoneError(error) || error.code === "CANCELLED") throw error;
        throw Object.assign(error, { executionId: parts.records.record(resolved, { error }) });
      }
    },
  };
}

type Chosen = Pick<Resolved, "name" | "version" | "number" | "rollout" | "prompt">;

async function choose({ cache, settings }: Parts, name: string, options: ResolveOptions): Promise<Chosen> {
  const { user, signal } = options;
  const path = servedPath(name, options);
  // Checked even when it is not needed, or its fault would first show during an outage.
  const fallback = options.fallback === undefined ? undefined : definePrompt(options.fallback, { file: "fallback" });
  try {
    const served = await cache.get(path, { signal, hasFallback: fallback !== undefined });
    // Without a user there is no side: the baseline is served, and counts for neither.
    const rollout = user === undefined ? undefined : served.rollout;
    const { id, number, prompt } =
      rollout && getsCandidate(rollout, user as string) ? rollout.candidate : served.version;
    return { name: served.name, version: id, number, rollout: rollout?.id, prompt };
  } catch (error) {
    if (!fallback || !isWhetstoneError(error) || error.code === "CANCELLED") throw error;
    const problem = `The fallback for "${name}" is used. ${error.problem}`;
    settings.onError(new WhetstoneError(error.code, problem, { hint: error.hint, cause: error }));
    return { name, prompt: fallback };
  }
}
