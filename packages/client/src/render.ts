import {
  type ApiRendered,
  type CallOptions,
  forModel,
  type ModelRequest,
  type Prompt,
  refuseSystemTurns,
  render,
  type Variables,
  WhetstoneError,
} from "@x/core";
import type { Send } from "./http.js";
import { setRecent } from "./recent.js";
import { promptPath } from "./target.js";

const byModel = new WeakMap<Prompt, Map<string, Prompt>>();

/** The prompt as one model gets it, worked out once. */
export function variantOf(prompt: Prompt, model?: string): Prompt {
  if (!prompt.variants || model === undefined) return prompt;
  const known = byModel.get(prompt) ?? new Map<string, Prompt>();
  const variant = known.get(model) ?? forModel(prompt, model);
  setRecent(known, model, variant, 16);
  byModel.set(prompt, known);
  return variant;
}

interface Source {
  readonly name: string;
  readonly version?: string;
  /** What `variantOf` gave. */
  readonly prompt: Prompt;
  readonly model?: string;
  readonly trusted?: readonly string[];
}

export async function renderRequest(
  send: Send,
  { name, version, prompt, model, trusted }: Source,
  variables: Variables,
  { signal }: CallOptions,
): Promise<ModelRequest> {
  requireModel(prompt);
  refuseSystemTurns(prompt, variables, trusted ?? []);
  const { strategy, dotprompt, examples, settings, tools, outputSchema } = prompt;
  if (strategy) {
    const problem = `This prompt is run by the strategy "${strategy.name}", not by one request.`;
    throw new WhetstoneError("INVALID_ARGUMENT", problem, {
      hint: "Have the server run it: POST /v1/prompts/{name}/execute.",
    });
  }
  if (version === undefined || !(dotprompt || examples?.nearest || prompt.context || prompt.roles)) {
    return { messages: render(prompt, variables), settings, tools, outputSchema };
  }
  // By version: the label may have moved, and under a rollout it names only the baseline.
  const body = { version, variables, model, trusted };
  const { data } = await send<ApiRendered>("POST", `${promptPath(name)}/render`, { body, signal });
  const { version: _, ...request } = data as ApiRendered;
  return request;
}

function requireModel(prompt: Prompt): void {
  try {
    forModel(prompt, undefined);
  } catch (error) {
    const hint = 'Give resolve the "model" that you will call, such as "openai:gpt-5.4-mini".';
    throw new WhetstoneError("INVALID_ARGUMENT", (error as WhetstoneError).problem, { hint });
  }
}
