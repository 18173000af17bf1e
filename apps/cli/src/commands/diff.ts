import { canonicalJson, type Prompt } from "@x/core";
import { type Change, createPatch, type DiffOptions, readPromptFile } from "@x/versioning";
import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { colouredDiff } from "../print/comparison.js";
import { excerpt, paint } from "../print/text.js";
import { promptSource } from "../prompt-source.js";

const same = "They are the same.";

export function run(from: string, to: string, { by, db }: StoreFlags & DiffOptions): Promise<Outcome> {
  return withWhetstone({ db }, async (whetstone, status) => {
    const diff = await whetstone.diff(promptSource(from), promptSource(to));
    if (!by) return { json: { diff }, text: diff ? colouredDiff(diff) : same };
    async function load(argument: string): Promise<Prompt> {
      const source = promptSource(argument);
      if (typeof source === "string") return (await whetstone.prompts.get(source)).prompt;
      return whetstone.prompts.resolveIncludes(await readPromptFile(source.file));
    }
    const [a, b] = [await load(from), await load(to)];
    const patch = createPatch(a, b, { by });
    if (patch.coarse) status.warn("The prompts differ so much that some changes are shown larger than they are.");
    const blocks = patch.changes.map((change) => `@@ ${change.path.join(".")} @@\n${marked(change, a)}`);
    // A patch holds the prompt alone, so what only Langfuse's SDKs get is shown by lines.
    const [forLangfuse] = /^@@ Langfuse .*/ms.exec(diff) ?? [];
    if (forLangfuse) blocks.push(colouredDiff(forLangfuse));
    return { json: { diff, patch }, text: blocks.join("\n") || same };
  });
}

const swap = (removed: string, added: string) =>
  (removed && paint("red", `[-${removed}-]`)) + (added && paint("green", `{+${added}+}`));

function marked(change: Change, prompt: Prompt): string {
  const json = (value: unknown) => (value === undefined ? "" : excerpt(canonicalJson(value), 400));
  if (change.kind === "value") return swap(json(change.before), json(change.after));
  if (change.kind === "list") return swap(change.remove.map(json).join("\n"), change.insert.map(json).join("\n"));
  const text = String(change.path.reduce<unknown>((value, key) => Object(value)[key], prompt));
  let passed = 0;
  const pieces = change.edits.map(({ at, remove, insert }) => {
    const kept = text.slice(passed, at);
    passed = at + remove.length;
    return shortened(kept) + swap(remove, insert);
  });
  return pieces.join("") + shortened(text.slice(passed));
}

function shortened(unchanged: string): string {
  const lines = unchanged.split("\n");
  return lines.length > 7 ? [...lines.slice(0, 3), paint("dim", "…"), ...lines.slice(-3)].join("\n") : unchanged;
}
