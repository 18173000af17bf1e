import { hashOf, type Served, type ServedVersion, type Version, WhetstoneError } from "@x/core";
import { resolveExamples } from "@x/feedback";
import type { ServingContext } from "./context.js";
import type { InlinePrompt } from "./types.js";

/** What each version was made of, which tells a refresh whether it may keep the object. */
const origins = new WeakMap<ServedVersion, { readonly stored: Version; readonly held: string }>();

const versionsIn = (served?: Served) =>
  [served?.version, served?.rollout?.candidate].filter((version) => version !== undefined);

export const holdsExamples = (served: Served) => versionsIn(served).some((version) => origins.get(version)?.held);

/** Reads what a reference serves now. Whatever is as it was in `before` stays the same object. */
export async function loadServed(
  context: ServingContext,
  source: string | InlinePrompt,
  before?: Served,
): Promise<Served> {
  const known = (id: string) => versionsIn(before).find((version) => version.id === id);
  async function versionOf(name: string, id: string): Promise<ServedVersion> {
    const earlier = known(id);
    const origin = earlier && origins.get(earlier);
    const stored = origin?.stored ?? (await context.registry.get({ name, id }));
    const { prompt, held: examples } = await resolveExamples(context.store.feedback, stored.prompt);
    const held = examples
      .map((example) => example.id)
      .sort()
      .join();
    if (earlier && origin?.held === held) return earlier;
    const version = Object.freeze({ id, number: stored.number, prompt });
    origins.set(version, { stored, held });
    return version;
  }

  const { name, id, label } = await (typeof source === "string" ? target(context, source) : inline(context, source));
  const version = await versionOf(name, id);
  const live = label === undefined ? undefined : await context.liveRollout(name);
  if (!live || live.label !== label || live.baseline !== id) {
    return before?.version === version && !before.rollout ? before : Object.freeze({ name, version });
  }
  const rollout = Object.freeze({ id: live.id, share: live.share, candidate: await versionOf(name, live.candidate) });
  const { id: was, share, candidate } = before?.rollout ?? {};
  const same = was === rollout.id && share === rollout.share && candidate === rollout.candidate;
  return same && before?.version === version ? before : Object.freeze({ name, version, rollout });
}

interface Target {
  readonly name: string;
  readonly id: string;
  readonly label?: string;
}

async function target({ registry, store }: ServingContext, ref: string): Promise<Target> {
  const [name = "", ...rest] = ref.normalize("NFC").split("@");
  const label = rest.length > 0 ? rest.join("@") : "production";
  const labels = await registry.labels(name);
  if (Object.hasOwn(labels, label)) return { name, id: labels[label] as string, label };
  const { id } = await registry.get(ref);
  // Asked last, so that a label that is set at this very moment is not taken for one that was removed.
  const [last] = await store.prompts.moves(name, { kind: "label", ref: label });
  if (!last && (rest.length > 0 || !(await registry.pushed(name)).unreleased)) return { name, id };
  if (!last) {
    throw new WhetstoneError("NOT_FOUND", `"${name}" was pushed for another label, and is not in production yet.`, {
      hint: "Push it with --label production, promote it, or ask for the label that it has.",
    });
  }
  if (last.to) return { name, id: last.to, label };
  throw new WhetstoneError("NOT_FOUND", `The label "${label}" of "${name}" was removed, so it is not served.`, {
    hint: `Promote a version, or ask for "${name}@main".`,
  });
}

/** Any version with these contents will do, so that old and new code running side by side do not commit in turns. */
async function inline(
  { registry, store, settings }: ServingContext,
  { name, ...fields }: InlinePrompt,
): Promise<Target> {
  const prompt = await registry.resolveIncludes(fields);
  const contentHash = hashOf(prompt);
  const found = (await store.prompts.versions(name.normalize("NFC"))).find((each) => each.contentHash === contentHash);
  if (found) return found;
  if (settings.current.serving.autoCommit) return registry.commit(name, prompt, { message: "Changed in the code" });
  throw new WhetstoneError("NOT_FOUND", `No version of "${name}" has these contents.`, {
    hint: 'Commit them, or turn on "serving.autoCommit".',
  });
}
