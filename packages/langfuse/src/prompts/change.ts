import { type Version, WhetstoneError } from "@x/core";
import type { LangfuseContext } from "../context.js";
import type { Choice, LangfusePrompt, NewPrompt } from "../types.js";
import { toPrompt } from "./convert.js";
import { type Include, includesIn } from "./includes.js";
import { noteChange, noteOn, notePages, visibleVersions } from "./notes.js";
import { expanded, findVersion, latest, latestOf, present } from "./serve.js";

export async function createPrompt(context: LangfuseContext, given: NewPrompt): Promise<LangfusePrompt> {
  const { labels = [], author } = given;
  const version = await commitWithNote(context, given);
  // A script that copies prompts sends "latest" among the labels that it read.
  const own = labels.filter((label) => label !== latest);
  await setLabels(context, version, own, author);
  return present(context, version, false);
}

/** `latest` moves only once the note is stored, or the new text could be served with the config of the old. */
async function commitWithNote(context: LangfuseContext, given: NewPrompt): Promise<Version> {
  const { name, prompt, config = {}, tags, commitMessage: message, author } = given;
  const { registry, store } = context;
  const whole = toPrompt(await expanded(context, name, prompt));
  for (;;) {
    const isFirst = (await store.prompts.versions(name.normalize("NFC"), { limit: 1 })).length === 0;
    const options = { message, author, tags, allowUnchanged: true, advance: isFirst };
    const version = await registry.commit(name, whole, options);
    // Two processes that commit the same contents at once get one version, which goes to the first to write its note.
    const note = { ...noteChange(version, { sent: { prompt, config } }), expected: null };
    if (!(await store.documents.write([note]))) continue;
    await makeLatest(context, version);
    return version;
  }
}

/** No fast-forward: versions that two processes made at once are siblings, and the higher number must win. */
async function makeLatest({ registry, store, now }: LangfuseContext, { name, id, number }: Version): Promise<void> {
  for (;;) {
    const head = await registry.get({ name });
    if (head.number >= number) return;
    if (await store.prompts.move({ name, kind: "branch", ref: "main", from: head.id, to: id, at: now() })) return;
  }
}

export async function labelPrompt(
  context: LangfuseContext,
  name: string,
  number: number,
  labels: readonly string[],
  author?: string,
): Promise<LangfusePrompt> {
  if (labels.includes(latest)) throw new WhetstoneError("INVALID_ARGUMENT", `The label "${latest}" moves by itself.`);
  const version = await findVersion(context, name, { version: number });
  // One that cannot be served is refused before a label moves to it.
  await present(context, version, true);
  await setLabels(context, version, labels, author);
  return present(context, version, false);
}

async function setLabels(
  { registry }: LangfuseContext,
  { name, id }: Version,
  labels: readonly string[],
  author?: string,
) {
  for (const label of labels) await registry.setLabel(name, label, id, { author });
  if (labels.includes("production")) await registry.fastForward(name, id);
}

export async function deletePrompt(
  context: LangfuseContext,
  given: string,
  choice: Choice,
  author?: string,
): Promise<void> {
  const { registry, store } = context;
  const all = choice.version === undefined && choice.label === undefined;
  const chosen = all ? undefined : await findVersion(context, given, choice);
  const name = given.normalize("NFC");
  const visible = await visibleVersions(context, name);
  const version = visible.length > 1 ? visible.find(({ id }) => id === chosen?.id) : undefined;
  await requireUnused(
    context,
    name,
    ({ version: number, label = "" }) => !version || number === version.number || version.labels.includes(label),
  );
  if (!version) return void (await registry.delete(name, { force: true }));
  if ((await context.candidateOf(name)) === version.id) {
    throw new WhetstoneError("CONFLICT", `A rollout is serving version ${version.number} of "${name}".`, {
      hint: "Stop the rollout first.",
    });
  }
  await store.documents.write([noteChange(version, { ...(await noteOn(context, version)), deleted: true })]);
  for (const label of version.labels) {
    await registry.removeLabel(name, label, { expected: version.id, author, reason: "Its version was deleted" });
  }
  await moveMainOffDeleted(context, name, author);
}

/** Whetstone's own routes serve `main` where no label is set, so it goes back to the newest version that is left. */
async function moveMainOffDeleted(context: LangfuseContext, name: string, author?: string): Promise<void> {
  const { registry, store, now } = context;
  for (;;) {
    const info = await registry.info(name);
    const earlier = await latestOf(context, info);
    if (earlier?.id === info.head.id) return;
    const left = await visibleVersions(context, name);
    let to = left[0]?.id;
    // An optimiser's candidate that nobody promoted is passed over, unless nothing else is left.
    for (const version of left) {
      if (version.id !== earlier?.id && !(await noteOn(context, version)).sent) continue;
      to = version.id;
      break;
    }
    if (to === undefined) return;
    const reason = "Its version was deleted";
    await store.prompts.move({ name, kind: "branch", ref: "main", from: info.head.id, to, at: now(), author, reason });
  }
}

async function requireUnused(
  context: LangfuseContext,
  name: string,
  goes: (include: Include) => boolean,
): Promise<void> {
  for await (const page of notePages(context)) {
    for (const { group, body } of page) {
      if (body.deleted || !body.sent) continue;
      if (!includesIn(body.sent.prompt).some((include) => include.name === name && goes(include))) continue;
      throw new WhetstoneError("CONFLICT", `A version of "${group}" includes this.`, { hint: "Delete that first." });
    }
  }
}
