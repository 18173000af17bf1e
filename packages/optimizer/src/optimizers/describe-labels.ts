import { type Prompt, shuffled } from "@x/core";
import { labelsOf, type Row } from "@x/evaluator";
import { replaceSection } from "../edits/sections.js";
import type { Search } from "../search.js";
import { fenced, paragraphs, replyFormat, rewriteRules, shownInput, shownInstruction } from "./common/requests.js";
import { askForText, sectionsToRewrite } from "./common/target.js";
import { createMinibatches } from "./gepa/minibatch.js";
import { reflectable } from "./reflect.js";

/** A reading is one call, in which the rewriter sees a batch of rows with their labels. */
const readings = { beforeCheck: 3, most: 24 };
const batch = { rows: 32, characters: 6000, ofValue: 500 };

/**
 * On a labelling task, has the rewriter read training rows and describe what belongs under each label. The labels are
 * known, so no row need be run to learn from it, and a reading costs a tenth of a round of `gepa`. Returns `false` where
 * the first readings mend none of the prompt's mistakes, and `undefined` where it cannot tell.
 */
export async function describeLabels(search: Search): Promise<boolean | undefined> {
  const rows = search.train.filter(({ expected }) => expected !== undefined);
  const start = reflectable(search, search.best);
  if (start.tools || !labelsOf(rows) || sectionsToRewrite(search, start).length === 0) return undefined;
  const most = Math.min(readings.most, Math.floor(search.callsLeft / 4));
  const minibatches = createMinibatches(search);
  const minibatch = await minibatches.draw({ prompt: search.best }, search.callsLeft);
  if (minibatch.mistakes.length === 0) return undefined;

  const drafts: Prompt[] = [];
  const proposed = (prompt: Prompt) => ({ prompt, origin: "descriptions of the labels" });
  for (let made = 1; made <= most && search.callsLeft > 0; made++) {
    const shown = made === 1 ? minibatch.mistakes.map(({ row }) => row) : [];
    const draft = await read(search, drafts.at(-1) ?? start, [
      ...new Set([...shown, ...shuffled(rows, search.random)]),
    ]);
    // Most drafts are only steps on the way, so the history has just those that are raced or turned down.
    if (draft && search.allows(draft)) drafts.push(draft);
    else if (draft) search.admit(proposed(draft));
    if (made !== readings.beforeCheck) continue;
    const latest = drafts.at(-1);
    if (latest && (await minibatches.passes({ prompt: latest }, minibatch))) continue;
    if (latest) search.admit(proposed(latest));
    return false;
  }
  // A reading can also spoil a description, so the last draft does not simply win.
  await search.challenge(drafts.slice(-3).reverse().map(proposed), Math.max(48, Math.floor(search.callsLeft / 3)));
  return true;
}

async function read(search: Search, prompt: Prompt, rows: readonly Row[]): Promise<Prompt | undefined> {
  const [section] = sectionsToRewrite(search, prompt);
  if (!section) return undefined;
  let characters = 0;
  const records = rows
    .slice(0, batch.rows)
    .map(({ input, expected }) => ({ input: shownInput(input, batch.ofValue), label: expected }))
    .filter((record) => {
      characters += JSON.stringify(record).length;
      return characters <= batch.characters;
    });
  const request = paragraphs(
    "A language model labels inputs by this instruction:",
    shownInstruction(section.content),
    fenced("Here are inputs with their right labels.", records),
    "Make the instruction say briefly what belongs under each label, so that it would get these and unseen inputs right. Keep what it says already, unless these inputs show it wrong.",
    `${rewriteRules} ${replyFormat}`,
  );
  const content = await askForText(search, request, 0.8);
  return content ? replaceSection(prompt, section, { ...section, content }) : undefined;
}
