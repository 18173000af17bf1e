import { type ApiRenderRequest, type Served, WhetstoneError } from "@x/core";
import type { Whetstone } from "@x/integration";
import { versionRef } from "./schemas/versions.js";

/** Those whose label is known to be one. The facade keeps an object for as long as its contents last. */
const labelled = new WeakSet<Served>();

/** As the facade's `served`, for which `name@3` may be a label, a branch or a number. Here each means one thing. */
export async function findServed(
  whetstone: Whetstone,
  name: string,
  { label, version }: Pick<ApiRenderRequest, "label" | "version">,
): Promise<Served> {
  if (version === undefined) {
    const served = await whetstone.served(label === undefined ? name : `${name}@${label}`);
    if (label !== undefined && !labelled.has(served)) {
      await whetstone.prompts.get({ name, label });
      labelled.add(served);
    }
    return served;
  }
  if (label !== undefined) throw new WhetstoneError("INVALID_ARGUMENT", 'Give "label" or "version", not both.');
  const id = String(version).length === 64 ? version : (await whetstone.prompts.get(versionRef(name, version))).id;
  const served = await whetstone.served(`${name}@${id}`);
  if (served.version.id === id && !served.rollout) return served;
  throw new WhetstoneError("CONFLICT", "A label has this version's id for its name.", { hint: "Remove the label." });
}
