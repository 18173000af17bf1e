import {
  createRenderer,
  definePrompt,
  forModel,
  getsCandidate,
  type Prompt,
  type Renderer,
  type Served,
  type ServedVersion,
} from "@x/core";
import { dotpromptEngine } from "@x/versioning";
import type { Context } from "../context.js";

/** A user's side of a rollout. Without a user there is no side: the baseline is served, and counts for neither. */
export function armOf({ version, rollout }: Served, user?: string): { version: ServedVersion; rollout?: string } {
  if (!rollout || user === undefined) return { version };
  return { version: getsCandidate(rollout, user) ? rollout.candidate : version, rollout: rollout.id };
}

/** A version as one model gets it. */
export interface Prepared {
  readonly prompt: Prompt;
  /** For a prompt with a strategy, this gives the request that the strategy starts from. */
  readonly render: Renderer;
}

const prepared = new WeakMap<ServedVersion, Map<string, Prepared>>();
const mostModels = 16;

/** Templates are compiled and example pools indexed once, and let go with the version. */
export function prepare({ retrievers }: Context, version: ServedVersion, modelId: string): Prepared {
  const byModel = prepared.get(version) ?? new Map<string, Prepared>();
  const key = version.prompt.variants ? modelId : "";
  const known = byModel.get(key);
  if (known) return known;
  const prompt = forModel(version.prompt, modelId);
  const single = prompt.strategy ? definePrompt({ ...prompt, strategy: undefined }) : prompt;
  let renderer: Renderer | undefined;
  let building: Promise<Renderer> | undefined;
  async function build(): Promise<Renderer> {
    // No caller's signal, since all callers share it. After a failure the next one tries again.
    building ??= createRenderer(single, { retrievers, dotprompt: dotpromptEngine }).finally(() => {
      building = undefined;
    });
    renderer = await building;
    return renderer;
  }
  const made: Prepared = {
    prompt,
    render: (variables, call) => renderer?.(variables, call) ?? build().then((render) => render(variables, call)),
  };
  if (byModel.size >= mostModels) byModel.clear();
  prepared.set(version, byModel.set(key, made));
  return made;
}
